from random import Random

from storage import open_database, ratings
from storage.ratings import Ladder, Standing
from tests.postgres import database_for


async def test_a_rank_is_the_place_in_the_listed_table_through_changes_removals_and_a_move(tmp_path):
    random, ladder = Random(3), Ladder("old", "nard")
    async with open_database(database_for(tmp_path / "nardbot.db")) as db, db.transaction() as session:
        for _ in range(300):
            player = f"p{random.randrange(60)}"
            old = await ratings.get_standing(session, ladder, player)
            if old and random.random() < 0.2:
                await ratings.remove_standing(session, old)
            else:
                await ratings.put_standing(session, old, Standing(*ladder, player, random.randrange(-20, 20) / 4))
        await ratings.move_community(session, "old", "new")
        table = await ratings.page(session, Ladder("new", "nard"), 0, 100)
        assert len(table) > 30
        assert [await ratings.rank(session, standing) for standing in table] == list(range(1, len(table) + 1))
        assert await ratings.page(session, ladder, 0, 100) == []
