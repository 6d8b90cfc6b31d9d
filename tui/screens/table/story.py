"""What the felt shows: the invitation before a game, then the claim, the cup and each verdict."""

from engine.game.dice import TOP, value_of
from engine.game.events import Conceded, Lifted, Passed, Rerolled, Rolled, Uncovered
from engine.game.public import Outcome
from engine.game.view import Chain, GameView
from tui.art.palette import Colour, player_fill
from tui.art.text import Paragraph
from tui.screens.table.scene import Scene
from tui.text import coach, events, guide, reading, status
from tui.text.language import Words
from tui.text.settings import table_summary
from tui.text.values import game_name, nickname
from tui.widgets.felt import Cup, Link, Round, Verdict
from tui.widgets.felt_text import FeltText

_LINKS_KEPT = 32  # equal claims can go round for ever


def felt(scene: Scene) -> Round | FeltText:
    game = scene.view.game
    if game is None:
        return _welcome(scene)
    if scene.costs_on_strip and (costs := reading.costs(scene.look.words, game)):
        return FeltText(scene.look, "", ((Paragraph(" ".join(costs), Colour.WHITE, "bold"),),), red=True)
    return _lift(scene, game, outcome) if (outcome := scene.revealed) else _round(scene, game)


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
    _, ways = scene.look.words, status.invitations(scene.arrival, scene.view)
    if not ways:
        return ()
    lines = [Paragraph(_("Invite your friends:"), Colour.FELT_DIM)] * (scene.size != "tiny")
    lines.append(Paragraph(ways[0], Colour.GOLD, "bold"))
    if scene.arrival.friends_only:
        lines.append(Paragraph(_("New friends need an invitation from the host."), Colour.FELT_DIM))
    return tuple(lines)


def _colour(scene: Scene, name: str | None) -> int:
    return player_fill(scene.colours[name]) if name in scene.colours else Colour.WHITE


def _about(scene: Scene, text: str, name: str) -> Paragraph:
    return Paragraph(text, Colour.WHITE, "", name, _colour(scene, name))


def _links(scene: Scene, chain: Chain, holder: str | None) -> tuple[Link, ...]:
    links = [Link(each.by, _colour(scene, each.by), each.value) for each in chain[-_LINKS_KEPT:]]
    return (*links, Link(holder, _colour(scene, holder), "")) if links and holder else ()


def _round(scene: Scene, game: GameView) -> Round:
    _, claim, dice, frame = scene.look.words, game.claim, game.dice, scene.frame
    top = game_name(_, game.rules) if claim and claim.value == TOP else ""
    dim = Colour.RED_FELT_DIM if top else Colour.FELT_DIM
    if claim and top:
        claim_words = [_about(scene, _("{name} says {top}!", name=claim.by, top=top), claim.by)]
    elif claim:
        name = nickname(_, game.rules, claim.value)
        claim_words = [_about(scene, _("{name} says", name=claim.by), claim.by)]
        claim_words += [Paragraph(name, dim)] if name else []
    elif game.turn:
        claim_words = [_about(scene, _("{name} opens", name=game.turn), game.turn)]
        claim_words += [Paragraph(_("no claim yet"), dim)]
    else:
        claim_words = []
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
        cup_words = [
            Paragraph(text, colour) for text, colour in ((secret, Colour.WHITE), (odds, dim)) if text
        ]
    band = _colour(scene, game.turn)
    if claim or dice:
        cup = Cup(band, scene.places.get(game.turn or ""), shake=frame.shake)
        if frame.kind == "glide" and claim:
            cup = cup._replace(coming_from=scene.places.get(claim.by), travelled=frame.progress)
    else:
        cup = Cup(band, shake=frame.shake)
    return Round(
        scene.look,
        ends=any(place.side == "left" for place in scene.places.values()),
        claim=claim.value if claim else None,
        claim_words=tuple(claim_words),
        dice=dice,
        cup=cup,
        cup_words=tuple(cup_words),
        chain=_links(scene, game.chain, game.turn),
        top=top,
        shake=frame.shake if dice else 0,
        flash=frame.kind == "flash",
    )


def _about_the_cup(_: Words, game: GameView) -> str:
    """Whether the player who answers for these dice has seen them. All of it is public."""
    last = game.round_events[-1:] if game.rolled else game.round_events[-2:]
    for event in reversed(last):
        match event:
            case Passed():
                return _("passed on unseen")
            case Rolled(blind=True) | Rerolled():
                return _("rolled unseen")
    return ""


def _lift(scene: Scene, game: GameView, outcome: Outcome) -> Round:
    _, call, rising = scene.look.words, outcome.call, scene.lifting
    value = call.value if isinstance(call, Uncovered) else TOP
    claim_words = (_about(scene, _("{name} said", name=call.claimant), call.claimant),)
    cup = Cup(_colour(scene, call.by), raised=scene.frame.progress if rising else 0)
    if isinstance(call, Conceded):
        cup_words: tuple[Paragraph, ...] = (Paragraph(_("never shown"), Colour.WHITE, "bold"),)
        colour = Colour.GOLD
    else:
        shown = Paragraph(_("the dice: {value}", value=value_of(call.dice)), Colour.WHITE, "bold")
        lifter = _about(scene, _("lifted by {name}", name=call.by), call.by)
        cup_words = () if rising else (shown, lifter) if isinstance(call, Lifted) else (shown,)
        colour = Colour.GREEN if call.truthful else Colour.RED
    loss, why = events.losses(_, game.rules, outcome), events.surprise(_, game.rules, call)
    if game.rules.turns_direction(call):
        why = _("The direction turns.")
    return Round(
        scene.look,
        ends=False,
        claim=value,
        claim_words=claim_words,
        dice=call.dice if isinstance(call, Uncovered) and (cup.raised or not rising) else None,
        cup=cup if rising or isinstance(call, Conceded) else None,
        cup_words=cup_words,
        chain=_links(scene, scene.view.last_chain, call.by if isinstance(call, Lifted) else None)
        if rising
        else (),
        top=game_name(_, game.rules) if rising and value == TOP else "",
        lifted=True,
        verdict=None if rising else Verdict(events.verdict(_, call), colour, loss, why),
    )
