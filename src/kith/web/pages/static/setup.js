// The browser's time zone, a preview's dates and the drop zone. The forms work without it.
"use strict";

const zones = document.querySelector("select[data-propose-zone]");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === ownZone)) zones.value = ownZone;

// An import goes by the dates of the preview, so a change must be read again first.
const dates = document.querySelector("form.dates");
dates?.addEventListener("input", () => {
  document.getElementById("import")?.setAttribute("disabled", "");
  dates.querySelector("button").classList.add("primary");
});

const drop = document.querySelector(".drop");
if (drop) {
  const input = drop.querySelector("input");
  const send = () => input.files.length && input.form.requestSubmit();
  input.addEventListener("change", send);
  // Else choosing the same file again, after a refusal, would be no change.
  input.addEventListener("click", () => (input.value = ""));
  // On the whole page, since a browser opens a file that is dropped beside the zone.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("over");
  });
  document.addEventListener("dragleave", () => drop.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    const hasFolder = [...event.dataTransfer.items].some((one) => one.webkitGetAsEntry()?.isDirectory);
    document.getElementById("no-folders").hidden = !hasFolder;
    if (hasFolder) return;
    input.files = event.dataTransfer.files;
    send();
  });
}
