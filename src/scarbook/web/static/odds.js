// While a question is being worked on, the page holds a hidden link to itself, which table.js loads and merges.
setInterval(() => {
  if (!document.hidden && !("busy" in document.documentElement.dataset)) document.getElementById("again")?.click();
}, 300);
