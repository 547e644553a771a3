import psycopg

from tests.servers import Installation


def test_a_quiet_restart_costs_no_reader_an_error_and_exports_lie_uncompressed(postgres, tmp_path):
    with Installation(
        tmp_path, DATABASE_URL=postgres.url, DNWM_WEB_PROCESSES="1", DNWM_WEB_THREADS="1"
    ) as site:
        site.serve()
        for path in ("records", "sources"):
            assert site.api().get(path).status_code == 200
            postgres.stop()
            postgres.start()
            assert site.api().get(path).status_code == 200
    with psycopg.connect(postgres.url) as database:
        storage = database.execute(
            "SELECT attstorage FROM pg_attribute"
            " WHERE attrelid = 'records_export'::regclass AND attname = 'body'"
        )
        assert storage.fetchone() == ("e",)
