from tests.features.coach.conftest import jobs_in_this_process, me, world

__all__ = ["jobs_in_this_process", "me", "world"]
