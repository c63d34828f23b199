// The pages work without this. It keeps what was typed when a form is refused, shows how far an
// upload has come, copies text, and follows work that is running.
"use strict";

const FOLLOW_MS = 400;

function showProblem(form, words) {
  const notice = document.createElement("p");
  notice.className = "notice bad said";
  notice.setAttribute("role", "alert");
  notice.textContent = words;
  form.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function go(address) {
  const target = new URL(address, location.href);
  const isHere = target.pathname + target.search === location.pathname + location.search;
  location.assign(target);
  if (isHere && target.hash) location.reload();
}

function submit(form, submitter) {
  const request = new XMLHttpRequest();
  const fields = new FormData(form, submitter);
  const hasFiles = form.enctype === "multipart/form-data";
  const progress = document.createElement("progress");
  form.querySelector(":scope > [role=alert]")?.remove();
  form.setAttribute("aria-busy", "true");
  if (hasFiles) {
    form.append(progress);
    request.upload.onprogress = (event) => {
      progress.max = event.total;
      progress.value = event.loaded;
    };
  }
  request.onloadend = () => {
    const answer = request.response ?? {};
    if (answer.location) return go(answer.location);
    progress.remove();
    form.removeAttribute("aria-busy");
    showProblem(form, answer.problem ?? document.body.dataset.unreachable);
  };
  request.open("POST", submitter?.getAttribute("formaction") ?? form.getAttribute("action"));
  request.responseType = "json";
  request.setRequestHeader("X-Kith-Form", "1");
  request.send(hasFiles ? fields : new URLSearchParams(fields));
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
  } else {
    // There is no such API on a plain HTTP address other than the loopback.
    source.select ? source.select() : getSelection().selectAllChildren(source);
    document.execCommand("copy");
  }
  button.dataset.label ??= button.textContent;
  button.textContent = document.body.dataset.copied;
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

// A result is handed out once, so the answer that has it must itself become the page.
async function follow() {
  const shown = document.querySelector("[data-follow]");
  if (!shown) return;
  try {
    const response = await fetch(location.href);
    if (response.redirected) return location.replace(response.url);
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    const running = next.querySelector("[data-follow]");
    if (!running) {
      document.title = next.title;
      document.head.append(...next.querySelectorAll("link[rel=stylesheet]"));
      return document.body.replaceWith(next.body);
    }
    if (!running.isEqualNode(shown)) shown.replaceChildren(...running.childNodes);
  } catch {
    return showProblem(shown, document.body.dataset.unreachable);
  }
  setTimeout(follow, FOLLOW_MS);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  if ("plain" in form.dataset) return form.setAttribute("aria-busy", "true");
  event.preventDefault();
  submit(form, event.submitter);
});

document.addEventListener("click", (event) => {
  const copying = event.target.closest("[data-copy]");
  if (copying) copy(copying);
  if (event.target.closest("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});

window.addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[aria-busy]")) form.removeAttribute("aria-busy");
});

setTimeout(follow, FOLLOW_MS);
