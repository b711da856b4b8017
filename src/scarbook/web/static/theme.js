// Loaded before the page is painted, so that the other theme never flashes.
try {
  if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
} catch {
  // Storage can be blocked; the system's theme then stands.
}
