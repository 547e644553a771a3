// Conveniences for the document form, which works without them.
(() => {
  const form = document.querySelector("form.document");

  const conditionOf = (input) => input.name?.match(/^\/conditions\/\d+/)?.[0];

  form.addEventListener("input", ({ target }) => {
    // A fold's heading must not go on showing what its inputs no longer hold.
    const heading = target.closest(".condition, .topic")?.firstElementChild;
    for (const stale of heading?.querySelectorAll("[data-as-loaded]") ?? []) stale.remove();

    const at = conditionOf(target);
    if (target.name === `${at}/name` && target.value.trim()) {
      const id = `f${at.replaceAll("/", "-")}`;
      const key = CSS.escape(form.elements[`${at}/key`].value);
      const mentions = `#${id} bdi, .contents [href="#${id}"] bdi, [name$="/baseline"] [value="${key}"]`;
      for (const mention of document.querySelectorAll(mentions)) mention.textContent = target.value;
    }
    if (target.name === `${at}/kind`) {
      // "No transformation" has already said what was done.
      const operation = form.elements[`${at}/operation`];
      if (target.value === "none") operation.value ||= "None";
      else if (operation.value === "None") operation.value = "";
    }
  });

  const grid = form.querySelector(".count-grid");

  // The server reads a block of cells, as it does from the box that works without this script.
  grid?.addEventListener("paste", (event) => {
    const cells = event.clipboardData.getData("text/plain");
    if (!conditionOf(event.target) || !/[\t\n]/.test(cells.trim())) return;
    event.preventDefault();
    const button = form.querySelector('[value^="paste"]');
    form.elements.pasted.value = cells;
    button.value = `paste:${event.target.name}`;
    form.requestSubmit(button);
  });

  grid?.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || !event.target.matches("input") || event.isComposing) return;
    event.preventDefault();
    form.elements[event.target.name.replace(/\d+/, (row) => Number(row) + step)]?.select();
  });

  // A condition's one-line answers are offered to the other conditions.
  const offers = form.appendChild(Object.assign(document.createElement("datalist"), { id: "offers" }));
  form.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".condition input[dir]")) return;
    const question = (input) => input.name.replace(/\d+/g, "");
    const others = [...form.querySelectorAll(".condition input[dir]")].filter(
      (input) => input !== target && input.value && question(input) === question(target),
    );
    offers.replaceChildren(...[...new Set(others.map((input) => input.value))].map((text) => new Option(text)));
    target.setAttribute("list", offers.id);
  });

  // Pairing: the server says what follows from the baseline. Only answers that are blank, or that
  // came from an earlier reply, are filled in.
  const suggested = new WeakSet();
  const newest = new WeakMap();

  async function suggest(pairing) {
    const at = pairing.dataset.pairing;
    if (!form.elements[`${at}/paired/baseline`]?.value) return;
    const inputs = ["now_unresolved", "detected_before"].map((name) => form.elements[`${at}/paired/${name}`]);
    const isFree = (input) => !input.value || suggested.has(input);
    const body = new URLSearchParams(new FormData(form));
    for (const input of inputs.filter(isFree)) body.delete(input.name);
    body.delete("pasted");
    body.set("action", `pair:${at}`);
    newest.set(pairing, body);
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
    if (!reply?.ok) return;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (newest.get(pairing) !== body) return;
    for (const input of inputs.filter(isFree)) {
      input.value = page.getElementById(input.id).value;
      suggested.add(input);
      if (input === document.activeElement) input.select();
    }
    form.dispatchEvent(new Event("input"));
  }

  form.addEventListener("input", (event) => suggested.delete(event.target));
  form.addEventListener("change", ({ target }) => {
    if (!/\/(baseline$|now_unresolved$|unresolved\/|not_run\/positives)/.test(target.name)) return;
    const pairing = target.closest(".condition")?.querySelector("[data-pairing]");
    if (pairing) suggest(pairing);
  });

  function afterReturning(act) {
    addEventListener("pageshow", () => {
      const [navigation] = performance.getEntriesByType("navigation");
      if (navigation?.type !== "navigate") setTimeout(act);
    });
  }

  function isEdited(input) {
    if (input.matches("select")) {
      return input.selectedIndex !== Math.max(0, [...input.options].findIndex((option) => option.defaultSelected));
    }
    return input.matches("input, textarea") && (input.value !== input.defaultValue || input.checked !== input.defaultChecked);
  }

  if ("draft" in form.dataset) {
    let unsaved = "unsaved" in form.dataset;
    let sending = false;
    form.addEventListener("input", () => {
      unsaved = true;
      sending = false;
      const state = form.querySelector("[data-save-state]");
      if (state.textContent !== "Not saved yet") state.textContent = "Not saved yet";
    });
    // Saving reloads the page, which then reopens where the work was.
    form.addEventListener("focusin", ({ target }) => {
      if (target.name?.startsWith("/")) form.elements.at.value = target.name;
    });
    form.addEventListener("submit", (event) => {
      sending = !event.defaultPrevented;
      // A page that answered a POST cannot be gone back to. Back is to open what was saved.
      const isSave = ["save", "check"].includes(event.submitter?.value);
      if (sending && isSave) history.replaceState(null, "", form.getAttribute("action"));
    });
    // Going back can restore typing that was never saved.
    afterReturning(() => [...form.elements].some(isEdited) && form.dispatchEvent(new Event("input")));
    addEventListener("beforeunload", (event) => {
      if (unsaved && !sending) event.preventDefault();
      sending = false;
    });
  } else {
    const results = document.getElementById("results");
    const announce = () => {
      results.removeAttribute("aria-busy");
      document.getElementById("announcer").textContent = results.firstElementChild.dataset.announce;
    };
    const fail = () => {
      results.replaceChildren(document.getElementById("unreachable").content.cloneNode(true));
      announce();
    };
    // Requests go one at a time, and a reply is shown only if nothing was typed since it was sent.
    let typedSince = false;
    form.addEventListener("input", () => {
      typedSince = true;
      results.setAttribute("aria-busy", "true");
    });
    form.addEventListener("htmx:before:request", ({ detail }) => {
      typedSince = false;
      // Typing presses no button, and pastes no block.
      for (const name of ["action", "pasted"]) detail.ctx.request.body.delete(name);
    });
    form.addEventListener("htmx:before:swap", (event) => {
      if (typedSince || !event.detail.ctx.response.raw.ok) event.preventDefault();
    });
    form.addEventListener("htmx:after:swap", announce);
    // The errors from pressing Calculate are out of date. The results list what is still wrong.
    form.addEventListener("htmx:after:swap", () => {
      for (const error of document.querySelectorAll(".error-summary, form.document :is(.error, .tag--error)")) error.remove();
      for (const field of form.querySelectorAll(".field--error")) field.classList.remove("field--error");
      for (const input of form.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
      document.title = document.title.replace(/^Error: /, "");
    });
    form.addEventListener("htmx:error", fail);
    form.addEventListener("htmx:response:error", fail);
    // Going back restores what was typed, but not the results that it had.
    afterReturning(() => form.dispatchEvent(new Event("input")));
  }
})();
