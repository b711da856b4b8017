// Reading and setting a form's controls, whatever their kind.

export const isBox = (field) => ["checkbox", "radio"].includes(field.type);

export const controlsOf = (holder) =>
  [...(holder.elements ?? holder.querySelectorAll("*"))].filter(
    (field) => field.form && field.matches("input[name]:not([type=hidden]), select[name], textarea[name]"),
  );

export const hiddenOf = (form) => [...form.elements].filter((field) => field.type === "hidden");

export function read(field) {
  if (field.type === "file") return [...field.files].map((one) => [one.name, one.size, one.lastModified]).join();
  return isBox(field) ? field.checked : field.value;
}

export function write(field, value) {
  // Setting the same text again would move the cursor.
  if (read(field) === value) return;
  if (isBox(field)) field.checked = value;
  else field.value = field.type === "file" ? "" : value;
}

/** What the table last sent for a control. */
export function saved(field) {
  if (field.options) return (field.querySelector("[selected]") ?? field.options[0])?.value;
  return isBox(field) ? field.defaultChecked : field.defaultValue;
}

export function setSaved(field, value) {
  if (field.options) for (const option of field.options) option.defaultSelected = option.value === value;
  else if (isBox(field)) field.defaultChecked = value;
  else field.defaultValue = value;
}

/** Set a control as if it had been typed in. */
export function enter(field, value) {
  write(field, value);
  for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true }));
}

export const wordsOf = (element) => element?.textContent.trim().replace(/\s+/g, " ");

export function labelOf(field) {
  const legend = isBox(field) && field.closest("fieldset")?.querySelector("legend");
  const label = field.labels[0];
  return field.getAttribute("aria-label") ?? wordsOf(legend || label?.querySelector("span") || label) ?? "";
}
