from celery import Celery


def test_an_empty_message_file_does_not_stop_the_next_message(tmp_path):
    folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(tmp_path))
    app = Celery(set_as_current=False)
    (tmp_path / "0_cut-short.jobs.msg").touch()
    options = {"transport": "dnwm.backends.broker:Transport", "transport_options": folders}
    with app.connection("filesystem://", **options) as broker, broker.SimpleQueue("jobs") as queue:
        queue.put("wake up")
        message = queue.get(timeout=10)
        message.ack()
    assert message.payload == "wake up"
    assert list(tmp_path.iterdir()) == []
