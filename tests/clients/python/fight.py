"""Plays a fight of Qin through the generated client: `fight.py URL ADMIN_TOKEN`."""

import sys

from rouleau_client import AuthenticatedClient, models
from rouleau_client.api.admin import admin_list_campaigns, admin_read_feed
from rouleau_client.api.archives import export_campaign, import_campaign
from rouleau_client.api.campaigns import create_campaign
from rouleau_client.api.members import invite_member
from rouleau_client.api.play import get_entry, get_odds, list_entries, send_batch, send_command
from rouleau_client.api.review import get_recap
from rouleau_client.api.sheets import get_sheet, get_state
from rouleau_client.types import UNSET, File

url, admin_token = sys.argv[1:]
admin = AuthenticatedClient(url, admin_token)
new = models.NewCampaign(name="The Ford", system=models.NewCampaignSystem.QIN)
campaign = create_campaign.sync(client=admin, body=new)
gm = AuthenticatedClient(url, campaign.gm_token)


def play(client, command, expected, **options):
    answer = send_command.sync(campaign.id, client=client, body=command, **options)
    assert type(answer) is expected, answer
    return answer


def create(name, **fields):
    aspects = {"metal": 2, "water": 3, "fire": 2, "wood": 3, "earth": 3}
    sheet = {"type": "character.create", "name": name, "aspects": aspects} | fields
    return play(gm, models.QinCharacterCreateCommand.from_dict(sheet), models.CharacterCreateEntry)


def sheet(name, client=gm):
    return get_sheet.sync(campaign.id, name, client=client)


assert create("Mei", weapons={"staff": {"damage": 2}}).result.characters == ["mei"]
create("Bandit", kind="npc")
invited = models.NewMember(name="Lou", characters=["mei"])
player = AuthenticatedClient(url, invite_member.sync(campaign.id, client=gm, body=invited).token)
assert (sheet("Mei").chi, sheet("Mei").weapons["staff"].damage) == (12, 2)

# Nothing but what was set is sent: a player may send neither `force` nor `waive`.
roll = play(player, models.QinRollCommand(type_="roll", formula="2d6"), models.RollEntry)
assert roll.command.to_dict() == {"type": "roll", "formula": "2d6"}
assert roll.result.total == sum(die.face for die in roll.dice["roll"])

first = {"mei.yin": 9, "mei.yang": 1, "bandit.yin": 2, "bandit.yang": 1}
start = models.QinEncounterStartCommand(
    type_="encounter.start",
    characters=["Mei", "Bandit"],
    dice=models.QinEncounterStartCommandDice.from_dict(first),
)
events = play(gm, start, models.EncounterStartEntry).events
assert any(isinstance(event, models.InitiativeRolledEvent) for event in events)
assert get_state.sync(campaign.id, client=player).encounter.turn == "mei"

attack = models.QinAttackCommand(type_="attack", character="Mei", target="Bandit", weapon="staff")
assert "/" in get_odds.sync(campaign.id, client=gm, body=attack).success
play(player, attack, models.Preview, preview=True)
attack.dice = models.QinAttackCommandDice.from_dict({"yin": 1, "yang": 9})
blow = play(gm, attack, models.AttackEntry)
assert type(blow.result) is models.AttackResult
assert blow.result.hit
assert sheet("Bandit").breath == 21 - blow.result.damage < 21
assert sheet("Bandit", player).breath is UNSET

astray = models.QinAttackCommand(type_="attack", character="Bandit", target="Nobody")
assert play(gm, astray, models.Problem).code is models.ProblemCode.UNKNOWN_NAME
ended = play(gm, models.QinTurnEndCommand(type_="turn.end"), models.OtherEntry)
assert type(ended.result) is models.EmptyResult

undo = models.QinUndoCommand(type_="undo", entries=[ended.seq, blow.seq])
assert set(play(gm, undo, models.UndoEntry).result.undone) == {blow.seq, ended.seq}
assert sheet("Bandit").breath == 21

commands = [{"type": "note", "text": "Reinforcements.", "hidden": True}, {"type": "encounter.end"}]
batch = models.Batch.from_dict({"commands": commands})
note, last = send_batch.sync(campaign.id, client=gm, body=batch).entries
assert type(get_entry.sync(campaign.id, note.seq, client=player)) is models.HiddenEntry
assert len(list_entries.sync(campaign.id, client=player).entries) == last.seq
assert "Mei" in get_recap.sync(campaign.id, client=player)

archive = export_campaign.sync(campaign.id, client=gm)
copy = import_campaign.sync(client=admin, body=File(archive.payload))
[listed] = admin_list_campaigns.sync(client=admin, q=copy.id).campaigns
assert listed.seq >= last.seq
assert admin_read_feed.sync(client=admin, limit=1).items
