// Conveniences only: every page works without this file.

function revealCopyButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = false;
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  const label = (button.dataset.label ??= button.firstChild.textContent);
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(source.textContent.trim());
  } catch {
    // Browsers offer the clipboard only to https and local sites.
    getSelection().selectAllChildren(source);
    outcome = "Selected: now copy it";
  }
  const announcer = document.getElementById("announcer");
  button.firstChild.textContent = announcer.textContent = outcome;
  setTimeout(() => {
    button.firstChild.textContent = label;
    announcer.textContent = "";
  }, 2500);
}

// Show the question with its field, which a plain jump would leave off the top of the screen.
function reveal(target) {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  (target.closest(".field") ?? target).scrollIntoView();
  (target.matches("details") ? target.firstElementChild : target).focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.copy) copy(button);
  // A double click would send the form twice, and the answer to the second click cannot show
  // a token or link that the first one made.
  if (button?.form && event.detail > 1) event.preventDefault();

  const link = event.target.closest(".error-summary a, a[href^='#f-'], a[href^='#finding-'], a[href='#needed']");
  const target = link && document.getElementById(link.hash.slice(1));
  if (target) {
    event.preventDefault();
    reveal(target);
  }
});

// A form that holds typing is sent only once the site says that it can take it. Until then the
// typing stays in the page, so none of it is ever put in the browser's storage.
const addresses = document.currentScript.dataset;
const typedIn = new WeakSet();
const checking = new WeakSet();
let cleared = null;

async function obstacle() {
  try {
    const reply = await fetch(addresses.status, { signal: AbortSignal.timeout(15000) });
    const status = await reply.json();
    if (status.signed_in || !addresses.signIn) return null;
  } catch {
    return ["Not sent: the site did not answer. What you typed is still here. Keep this page open, and try again."];
  }
  const link = Object.assign(document.createElement("a"), { href: addresses.signIn, target: "_blank" });
  link.append("Sign in, in a new tab");
  return ["Not sent: your sign-in has expired. What you typed is still here. ", link, ", then try again."];
}

async function sendWhenSafe(form, button) {
  checking.add(form);
  form.querySelector("[data-not-sent]")?.remove();
  const message = await obstacle();
  checking.delete(form);
  if (message) {
    const banner = Object.assign(document.createElement("p"), { className: "banner banner--warning", role: "alert", tabIndex: -1 });
    banner.dataset.notSent = "";
    banner.append(...message);
    form.append(banner);
    banner.focus();
  } else {
    cleared = form;
    form.requestSubmit(button);
    cleared = null;
  }
}

document.addEventListener("input", ({ target }) => target.form && typedIn.add(target.form));
document.addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    const holdsTyping = typedIn.has(form) || "unsaved" in form.dataset;
    const needsCheck = form.matches("[method=post]:not([hx-post])") && !form.querySelector("[type=password]");
    if (!holdsTyping || !needsCheck || form === cleared) return;
    event.preventDefault();
    if (!checking.has(form)) sendWhenSafe(form, event.submitter);
  },
  { capture: true },
);

for (const failure of ["htmx:error", "htmx:response:error"]) {
  document.addEventListener(failure, ({ target }) => {
    target.querySelector("[data-not-sent]")?.removeAttribute("hidden");
  });
}

document.addEventListener("htmx:after:process", revealCopyButtons);
revealCopyButtons();

// Browsers skip autofocus when the address has a fragment, and clear the focus on reaching it.
addEventListener("load", () => {
  if (document.activeElement === document.body) {
    document.querySelector(".error-summary[autofocus]")?.focus();
  }
});
