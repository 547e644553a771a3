from records.models import Evaluation
from records.services.verification import inside
from tests.benchmarks import register


def test_the_quickly_made_register_is_one_that_publishing_could_have_made(transactional_db):
    register.fill(25)
    assert Evaluation.objects.count() == 25
    assert inside.verify().faults == []
