"""Tips for those who are learning. The guided game's dice are real, so its tips follow from the view."""

from engine.game.dice import DOUBLES, TOP, value_of
from engine.game.view import GameView
from tui.text.language import Words

LIKELY_LIE_ROLLS = 12  # a claim that fewer rolls beat is worth doubting


def for_newcomers(_: Words) -> str:
    return _(
        "New here? Roll in secret, then claim more than the last player did, true or not. "
        "If you doubt their claim, lift the cup instead. Whoever was wrong pays."
    )


def tip(_: Words, game: GameView) -> str:
    if game.turn is None:
        return _("That is the whole game. Play again, or invite your friends.")
    if game.turn != game.you:
        if game.claim and game.claim.by == game.you:
            return _("Now the bot must believe you and claim more, or lift the cup.")
        return _("The bot rolls in secret, like you. Its claim may be a lie.")
    return _after_rolling(_, game) if game.rolled else _before_rolling(_, game)


def _before_rolling(_: Words, game: GameView) -> str:
    if game.claim is None:
        return _("You open. Roll two dice under the cup: only you will see them.")
    if game.claim.value == TOP:
        return _("Nothing beats 21. Give up for one life, or lift: two lives if it is real.")
    if game.rules.rolls_above(game.claim.value) < LIKELY_LIE_ROLLS:
        return _("{value} is hard to beat, and may be a lie. Lift the cup to check.", value=game.claim.value)
    return _(
        "Believe {value} and roll to beat it, or lift the cup if you smell a lie.", value=game.claim.value
    )


def _after_rolling(_: Words, game: GameView) -> str:
    if game.dice is None:
        return _("You have not looked, so even you do not know if you lie. Pick a value.")
    value = value_of(game.dice)
    if value not in game.choices.claims:
        return _("{value} is not enough, so bluff: pick a higher value and claim it.", value=value)
    if value == TOP:
        return _("21 is the best roll there is. Claim it!")
    if value in DOUBLES:
        return _("A double beats every plain value. Claim {value}.", value=value)
    return _("The higher die comes first: you have {value}. Claim it, or bluff higher.", value=value)
