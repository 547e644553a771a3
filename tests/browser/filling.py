"""Filling in the document form."""


def field(page, pointer):
    return page.locator(f'[name="{pointer}"]')


def press(page, name):
    # Not `expect_navigation`, which the form's own change to the history would satisfy.
    with page.expect_event("load"):
        page.get_by_role("button", name=name).click()


def enter(page, answers):
    """Answer each question as a person would, opening the folds that hide it."""
    for pointer, value in answers.items():
        inputs = field(page, pointer)
        kind, folded = inputs.first.evaluate("e => [e.type, !e.checkVisibility()]")
        while folded:
            inputs.first.locator("xpath=ancestor::details[not(@open)]/summary").first.click()
            folded = not inputs.first.is_visible()
        if kind == "radio":
            page.locator(f'[name="{pointer}"][value="{value}"]').check()
        elif kind == "checkbox":
            inputs.set_checked(bool(value))
        elif kind == "select-one":
            inputs.select_option(value)
        else:
            inputs.fill(value)


def enter_key(page):
    with page.expect_event("load"):
        page.keyboard.press("Enter")
