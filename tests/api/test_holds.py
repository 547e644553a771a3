def test_hold_renew_and_release(newsroom, editor, public, settings):
    pk = newsroom.submit(newsroom.draft()).pk
    url = f"evaluations/{pk}"
    held = editor.post(f"{url}/approve", {"revision": 1, "publish_at": "2040-07-01T06:00:00+02:00"})
    assert (held.json()["state"], held.json()["edition"]) == ("held", None)
    assert held.json()["hold"] == {
        "url": f"{settings.SITE_URL}/records/{pk}",
        "approved_by": "The editor",
        "publish_at": "2040-07-01T04:00:00Z",
        "stopped_by": None,
    }
    assert editor.get("evaluations?state=held").json()["results"] == [held.json()]
    assert public.get(f"records/{pk}").status_code == 404
    assert editor.post(f"{url}/approve", {"revision": 1}).status_code == 409

    assert editor.post(f"{url}/hold", {"revision": 1}).json()["hold"]["publish_at"] is None
    assert editor.post(f"{url}/release", {"revision": 2}).status_code == 409
    released = editor.post(f"{url}/release", {"revision": 1}).json()
    assert (released["state"], released["edition"], "hold" in released) == ("published", 1, False)
    assert public.get(f"records/{pk}").json()["url"] == held.json()["hold"]["url"]
    assert editor.post(f"{url}/release", {"revision": 1}).status_code == 409
