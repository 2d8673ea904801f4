"""Full, read-only, empty and damaged are told apart, and no advice or failure loses good data."""

import errno
import os
import re
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from bot import upkeep
from bot.errors import SetupError
from bot.storage import backup_folder, files, inspection
from bot.storage.database import StorageError
from bot.storage.faults import fault_of
from tests.support import process
from tests.support.process import lines, run, run_installed
from tests.support.tavern import Tavern

each_command = pytest.mark.parametrize("command", ["play", "doctor"])


@pytest.fixture
def database(tmp_path):
    """A closed database whose one backup lacks its last change."""
    tavern = Tavern(tmp_path / "data")
    path = tavern.settings.database
    tavern.play(".st 力量50")
    files.copy(path, backup_folder.backup_path(path, "daily"))
    tavern.play(".st 力量60")
    tavern.close()
    return path


def strength(database):
    tavern = Tavern(database.parent)
    try:
        return tavern.say("").values("ann")["str"]
    finally:
        tavern.close()


def contents(folder):
    kept = (file for file in folder.rglob("*") if file.suffix not in (".lock", ".db-shm"))
    return {file: file.read_bytes() for file in kept if file.is_file() and file.stat().st_size}


@contextmanager
def room_for(size):
    """No file may grow past this size, in this process or one that it starts."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def bound_by_permissions(monkeypatch):
    """Takes from the processes that a test starts root's right to write anywhere."""
    if os.name != "posix" or (os.geteuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("needs a user whom file modes bind")
    if os.geteuid() == 0:
        start = subprocess.run
        prefix = ["setpriv", "--inh-caps=-all", "--bounding-set=-dac_override"]
        monkeypatch.setattr(process.subprocess, "run", lambda c, **k: start([*prefix, *c], **k))


def refusal(database, command, run=run):
    status, output = run(database.parent.parent, command)
    assert status == 1
    assert "Traceback" not in output
    return output.replace(str(database.parent.parent), "")


@each_command
def test_a_full_disk_is_no_damage(database, command):
    with room_for(4096):
        output = refusal(database, command, run_installed)
    assert "is full" in output
    assert not re.search("damaged|restore", output)
    assert strength(database) == 60


@each_command
@pytest.mark.parametrize("part", ["file", "folder"])
def test_read_only_is_no_damage(database, bound_by_permissions, command, part):
    locked = database if part == "file" else database.parent
    locked.chmod(0o555)
    output = refusal(database, command, run_installed)
    locked.chmod(0o755)
    assert "is read-only" in output
    assert not re.search("damaged|restore|full", output)
    assert run(database.parent.parent, "doctor")[0] == 0


def give_an_unknown_schema_format(database):
    with database.open("r+b") as file:
        file.seek(47)
        file.write(b"\x09")


def replace_with_a_new_one(database):
    fresh = database.parent.parent / "fresh.db"
    files.migrate(fresh, inspection.migrations())
    fresh.replace(database)


@each_command
@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (replace_with_a_new_one, "is empty"),
        (Path.unlink, "is missing"),
        (give_an_unknown_schema_format, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
    ],
)
def test_lost_data_is_not_started_on_and_the_advice_brings_it_back(database, command, spoil, says):
    backup_folder.backup_path(database, "daily").write_bytes(
        b"a newer backup, which is no good" * 99
    )
    spoil(database)
    before = contents(database.parent)
    output = refusal(database, command)
    assert says in output
    assert contents(database.parent) == before
    advised = re.search('taverndice restore "(.+?)"', output)[1]
    assert run(database.parent.parent, "restore", advised)[0] == 0
    assert strength(database) == 50


def test_without_backups_an_empty_file_is_a_first_start(tmp_path):
    (tmp_path / "new.db").touch()
    assert run(tmp_path, "play", "--json", "--db", "new.db", stdin=lines({"text": ".r"}))[0] == 0


def test_the_log_of_an_emptied_database_is_kept(database):
    database.write_bytes(b"")
    log = Path(f"{database}-wal")
    log.write_bytes(b"the latest changes")
    assert "is damaged" in refusal(database, "play")
    assert log.read_bytes() == b"the latest changes"


def test_a_damaged_backup_is_no_reason_to_restore(database):
    backup_folder.backups(database)[-1].write_bytes(b"not a database" * 99)
    output = refusal(database, "doctor")
    assert re.findall("FAIL +(.+?):", output) == ["backups"]
    assert "restore" not in output


def test_a_damaged_document_is_no_reason_to_restore(database):
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE documents SET body = x'7b' WHERE name IN ('table', 'recent')")
    output = refusal(database, "doctor")
    assert output.count("Table 'table' has an unreadable") == 2
    assert ".table export" in output
    assert "taverndice restore" not in output


def test_an_empty_database_rotates_no_backup_away(tmp_path, database):
    tavern = Tavern(tmp_path / "other", backups=1)
    shutil.copytree(database.with_name("backups"), tmp_path / "other/backups")
    before = contents(tmp_path / "other/backups")
    with pytest.raises(SetupError, match="is empty"):
        tavern.run(upkeep.tidy(tavern.engine.db, tavern.settings, time.time() + 2 * 86_400))
    tavern.close()
    assert contents(tmp_path / "other/backups") == before


@pytest.mark.parametrize(
    ("pragma", "says"), [("max_page_count = 1", "磁盘满了"), ("query_only = ON", "只读")]
)
def test_a_reply_names_the_fault(tavern, pragma, says):
    tavern.play(".st 力量50")
    tavern.run(tavern.engine.db.read(f"PRAGMA {pragma}"))
    roll = tavern.say(".r1d20", d20=[7], id="long" * 9000)
    change = tavern.say(".st 力量60", id="large" * 9000)
    assert (roll.total, change.status, change.values("ann")["str"]) == (7, "refused", 50)
    assert says in roll.public
    assert says in change.public


def test_a_reply_names_a_lock(tavern):
    with closing(sqlite3.connect(tavern.settings.database)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "占用" in tavern.say(".st 力量60").public


def test_a_reply_names_damage(tavern, faults):
    faults()
    tavern.play(".st 力量50")
    tavern.run(tavern.engine.db.scrub())
    with tavern.settings.database.open("r+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(4096)
        file.write(b"\xff" * (size - 4096))
    tavern.run(tavern.engine.db.read("PRAGMA shrink_memory"))
    assert "已损坏" in tavern.say(".st 力量60", state=False).public


def test_a_mistake_in_sql_is_not_blamed_on_the_disk(tavern):
    with pytest.raises(StorageError) as error:
        tavern.run(tavern.engine.db.read("SELECT nothing_at_all"))
    assert fault_of(error.value) is None


@pytest.fixture
def crashed(database, tmp_path):
    """A database that is larger than its backup, and whose last change is only in its log."""
    tavern = Tavern(database.parent)
    tavern.run(tavern.engine.db.set_memo("ballast", "x" * 500_000))
    tavern.run(tavern.engine.db.scrub())
    tavern.play(".st 力量70")
    shutil.copytree(database.parent, tmp_path / "crashed")
    tavern.close()
    return tmp_path / "crashed" / database.name


@pytest.mark.parametrize("room", [8_000, 400_000])
def test_a_restore_without_room_leaves_nothing_half_written(crashed, room):
    before = contents(crashed.parent)
    with room_for(room), pytest.raises(SetupError, match=r"Nothing was restored.* is full"):
        files.restore(crashed, backup_folder.backups(crashed)[0])
    assert contents(crashed.parent) == before
    assert strength(crashed) == 70


@pytest.mark.parametrize("step", range(5))
def test_a_restore_that_fails_at_any_renaming_is_taken_back(crashed, monkeypatch, step):
    before, rename, steps = contents(crashed.parent), Path.replace, iter(range(99))

    def failing(source, target):
        if next(steps) == step:
            raise OSError(errno.EIO, "Input/output error")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(SetupError, match="Nothing was restored"):
        files.restore(crashed, backup_folder.backups(crashed)[0])
    assert contents(crashed.parent) == before
    assert strength(crashed) == 70


def test_a_restore_can_be_taken_back_with_the_changes_in_the_log(crashed):
    kept = files.restore(crashed, backup_folder.backups(crashed)[0])
    assert strength(crashed) == 50
    files.restore(crashed, kept)
    assert strength(crashed) == 70


def execute(database, script):
    with closing(sqlite3.connect(database)) as db:
        db.executescript(script)


@pytest.mark.parametrize(
    ("script", "says"),
    [
        ("INSERT INTO keepsakes VALUES ('u', 'coc', 'npc', 'a', 'a', x'7b00')", ".npc forget"),
        ("UPDATE undo_steps SET previous = x'7b00'", "unreadable undo steps"),
        ("DELETE FROM documents WHERE name = 'coc/1'", "incomplete 'coc'"),
        ("DROP TABLE log_lines", "lacks log_lines"),
        ("ALTER TABLE logs DROP COLUMN started_by", "lacks logs.started_by"),
    ],
)
def test_the_doctor_reads_more_than_the_documents(database, script, says):
    execute(database, script)
    assert says in refusal(database, "doctor")


def test_a_backup_with_unreadable_data_is_never_called_good(database):
    [whole] = backup_folder.backups(database)
    flawed = backup_folder.backup_path(database, "daily")
    files.copy(database, flawed)
    execute(flawed, "UPDATE documents SET body = x'7b' WHERE name = 'coc/1'")
    database.write_bytes(b"")
    advice = refusal(database, "doctor")
    status, restored = run(database.parent.parent, "restore", flawed.name)
    assert (status, "good backup" in advice) == (0, False)
    for output in (advice, restored):
        assert "unreadable 'coc/1'" in output
        assert re.search(f"wholly readable backup is .*{whole.name}", output)


@pytest.mark.parametrize(
    ("given", "says"),
    [("data", "is a folder"), ("no.db", "no no.db here"), ("table.json", ".table import")],
)
def test_restore_says_what_is_wrong_with_a_name(database, given, says):
    status, output = run(database.parent.parent, "restore", given)
    assert (status, says in output, "disk" in output) == (1, True, False)
