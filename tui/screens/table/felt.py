"""What the felt shows: the invitation before a game, then the claim, the cup and each verdict."""

from functools import lru_cache

from msgspec.structs import replace

from engine.game.dice import TOP, value_of
from engine.game.events import Conceded, GameEvent, Lifted, Passed, Rerolled, Rolled, Uncovered
from engine.game.public import Claim, Outcome
from engine.game.rules import Rules
from engine.game.view import GameView, chain_of
from tui.art.palette import Colour, player_fill
from tui.art.text import Paragraph, marked, naming
from tui.screens.table.scene import Colours, Scene
from tui.text import coach, events, guide, inviting, reading, status
from tui.text.language import Words
from tui.text.settings import table_summary
from tui.text.values import game_name, nickname, spoken
from tui.widgets.felt import ChainLink, Cup, RoundValue, Verdict
from tui.widgets.felt_text import FeltText

_LINKS_KEPT = 32  # equal claims can go round for ever


def felt(scene: Scene) -> RoundValue | FeltText:
    game = scene.view.game
    if game is None:
        return _welcome(scene)
    if scene.costs_on_strip and (costs := reading.costs(scene.look.words, game)):
        return FeltText(scene.look, "", ((Paragraph(" ".join(costs), Colour.WHITE, "bold"),),), red=True)
    if outcome := scene.revealed:
        return _lift(scene, game, outcome)
    return _cover(scene, game, name) if (name := scene.view.covered_for) else _round(scene, game)


def moved(shown: RoundValue | FeltText | None, scene: Scene) -> RoundValue | FeltText:
    """The same as `felt`, if only the frame has changed since `shown`. Most frames are those of a shake."""
    if (
        isinstance(shown, RoundValue)
        and shown.cup
        and shown.cup.shake
        and scene.frame.kind in ("shake", "still")
    ):
        shake = scene.frame.shake
        return replace(shown, cup=replace(shown.cup, shake=shake), shake=shake if shown.dice else 0)
    return felt(scene)


def _cover(scene: Scene, game: GameView, name: str) -> FeltText:
    """On a shared device between two turns: who is next, and what they face."""
    _, claim = scene.look.words, game.claim
    words = [Paragraph(_("Only {name} should look now.", name=name), Colour.FELT_TEXT)]
    if claim:
        said = _("{name} claims {value}", name=claim.by, value=spoken(_, game.rules, claim.value))
        words.insert(0, Paragraph(said, Colour.WHITE, "bold"))
    red = claim is not None and claim.value == TOP
    return FeltText(scene.look, name, (tuple(words),), red=red, with_dice=False)


def _welcome(scene: Scene) -> FeltText:
    """A newcomer reads the rules in brief. The others get one way to invite, and so does any owner."""
    _, view = scene.look.words, scene.view
    game, *house_rules = table_summary(_, view)
    title = Paragraph(game, Colour.WHITE, "bold")
    details = [Paragraph(" ".join(house_rules), Colour.FELT_TEXT)] * bool(house_rules)
    invitation = _invitation(scene) if view.i_own or not scene.newcomer else ()
    brief = Paragraph(guide.for_newcomers(_), Colour.LIGHT_GREEN)
    if not scene.newcomer:
        parts = [invitation, (title, *details)]
    elif scene.cramped and invitation:
        parts = [invitation, (title,)]
    else:
        parts = [(title, brief), invitation, tuple(details)]
    return FeltText(scene.look, game_name(_, view.rules), tuple(parts))


def _invitation(scene: Scene) -> tuple[Paragraph, ...]:
    """One way in: the kind by which I came."""
    _ = scene.look.words
    command, link, notes = inviting.on_screen(_, scene.arrival, scene.view)
    if command is None:
        return tuple(Paragraph(note, Colour.FELT_TEXT) for note in notes)
    heading = [Paragraph(_("Invite your friends:"), Colour.FELT_DIM)] * (scene.size != "tiny")
    return (*heading, Paragraph(link if link and scene.arrival.browser else command, Colour.GOLD, "bold"))


def _colour(colours: Colours, name: str | None) -> int:
    return player_fill(colours[name]) if name and name in colours else Colour.WHITE


def _about(colours: Colours, text: str, name: str) -> Paragraph:
    return naming(text, Colour.WHITE, _colour(colours, name))


@lru_cache(maxsize=64)
def _links(
    colours: Colours, round_events: tuple[GameEvent, ...], holder: str | None
) -> tuple[ChainLink, ...]:
    chain = chain_of(round_events)[-_LINKS_KEPT:]
    links = [ChainLink(each.by, _colour(colours, each.by), each.value) for each in chain]
    return (*links, ChainLink(holder, _colour(colours, holder), "")) if links and holder else ()


@lru_cache(maxsize=64)
def _claim_words(
    _: Words, colours: Colours, rules: Rules, claim: Claim | None, turn: str | None
) -> tuple[Paragraph, ...]:
    if claim and claim.value == TOP:
        text = _("{name} says {top}!", name=marked(claim.by), top=game_name(_, rules))
        return (_about(colours, text, claim.by),)
    if claim:
        says, name = _("{name} says", name=marked(claim.by)), nickname(_, rules, claim.value)
        return (_about(colours, says, claim.by), *([Paragraph(name, Colour.FELT_DIM)] if name else []))
    if turn:
        opens = _about(colours, _("{name} opens", name=marked(turn)), turn)
        return opens, Paragraph(_("no claim yet"), Colour.FELT_DIM)
    return ()


def _round(scene: Scene, game: GameView) -> RoundValue:
    _, claim, dice, frame = scene.look.words, game.claim, game.dice, scene.frame
    top = game_name(_, game.rules) if claim and claim.value == TOP else ""
    dim = Colour.RED_FELT_DIM if top else Colour.FELT_DIM
    claim_words = _claim_words(_, scene.colours, game.rules, claim, game.turn)
    if dice:
        cup_words = [Paragraph(_("only you see this"), Colour.WHITE, "bold")]
        cup_words += [Paragraph(status.about_my_dice(_, game, dice), Colour.FELT_TEXT)]
        claim_words *= bool(claim)
    elif scene.size == "huge" and (costs := reading.costs(_, game)):  # the chat is far from the eye
        cup_words = [Paragraph(" ".join(costs), Colour.WHITE, "bold")]
    else:
        secret = _("hidden (h)") if scene.hiding_dice else _about_the_cup(_, game)
        odds = (
            coach.odds(_, game)
            if scene.coach and scene.view.my_turn
            else _("to beat") * bool(claim and not top)
        )
        cup_words = [Paragraph(secret, Colour.WHITE)] if secret else []
        cup_words += [Paragraph(odds, dim)] if odds else []
    band = _colour(scene.colours, game.turn)
    if claim or dice:
        cup = Cup(band, scene.layout.places.get(game.turn or ""), shake=frame.shake)
        if frame.kind == "glide" and claim:
            cup = replace(cup, coming_from=scene.layout.places.get(claim.by), travelled=frame.progress)
    else:
        cup = Cup(band, shake=frame.shake)
    return RoundValue(
        scene.look,
        ends=bool(scene.layout.sides["left"]),
        claim=claim.value if claim else None,
        claim_words=claim_words,
        dice=dice,
        cup=cup,
        cup_words=tuple(cup_words),
        chain=_links(scene.colours, game.round_events, game.turn),
        top=top,
        shake=frame.shake if dice else 0,
        flash=frame.kind == "flash",
    )


def _about_the_cup(_: Words, game: GameView) -> str:
    """Whether the player who answers for these dice has seen them. All of it is public."""
    last = game.round_events[-1:] if game.rolled else game.round_events[-2:]
    for event in reversed(last):
        if isinstance(event, Passed):
            return _("passed on unseen")
        if isinstance(event, Rerolled) or (isinstance(event, Rolled) and event.blind):
            return _("rolled unseen")
    return ""


def _lift(scene: Scene, game: GameView, outcome: Outcome) -> RoundValue:
    _, call, rising = scene.look.words, outcome.call, scene.lifting
    value = call.value if isinstance(call, Uncovered) else TOP
    claim_words = (_about(scene.colours, _("{name} said", name=marked(call.claimant)), call.claimant),)
    cup = Cup(_colour(scene.colours, call.by), raised=scene.frame.progress if rising else 0)
    if isinstance(call, Conceded):
        cup_words: tuple[Paragraph, ...] = (Paragraph(_("never shown"), Colour.WHITE, "bold"),)
        colour = Colour.GOLD
    else:
        shown = Paragraph(_("the dice: {value}", value=value_of(call.dice)), Colour.WHITE, "bold")
        lifter = _about(scene.colours, _("lifted by {name}", name=marked(call.by)), call.by)
        cup_words = () if rising else (shown, lifter) if isinstance(call, Lifted) else (shown,)
        colour = Colour.GREEN if call.truthful else Colour.RED
    loss, why = events.losses(_, game.rules, outcome), events.surprise(_, game.rules, call)
    if game.rules.turns_direction(call):
        why = _("The direction turns.")
    return RoundValue(
        scene.look,
        ends=False,
        claim=value,
        claim_words=claim_words,
        dice=call.dice if isinstance(call, Uncovered) and (cup.raised or not rising) else None,
        cup=cup if rising or isinstance(call, Conceded) else None,
        cup_words=cup_words,
        chain=_links(scene.colours, scene.view.last_chain, call.by if isinstance(call, Lifted) else None)
        if rising
        else (),
        top=game_name(_, game.rules) if rising and value == TOP else "",
        lifted=True,
        verdict=None if rising else Verdict(events.verdict(_, call), colour, loss, why),
    )
