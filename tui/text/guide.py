"""What newcomers are told: the game in brief, and the lesson's tips."""

from engine.advice import lesson
from engine.advice.lesson import Tip
from engine.game.view import GameView
from tui.text.language import N_, Words

# Each fits into three lines of the smallest window, in every language.
TIPS: dict[Tip, str] = {
    "open": N_("The dice of this lesson are set, and it counts for nothing. You open: roll."),
    "read_the_roll": N_("The higher die comes first, so 3 and 5 make 53. Only you see it. Claim 53."),
    "handed_on": N_("Now the bot must believe you and claim more, or lift the cup."),
    "truth_is_safe": N_("The bot lifted, but you told the truth. Whoever is wrong loses a life. Roll again."),
    "tell_the_truth": N_("42 is low, but an opener may claim anything. Tell the truth."),
    "believe": N_("The bot says 61. Believe it, and roll to beat it. You will never see its dice."),
    "must_bluff": N_("41 is not enough, and you must claim more than 61. So bluff: claim 62 to 65."),
    "bluff_waits": N_("If the bot lifts now, you pay. If it rolls, your bluff is gone for good."),
    "doubt_a_double": N_("Your bluff worked! 44 is a double, above every plain value. That is rare: lift."),
    "caught_a_lie": N_("You caught a lie, so the bot pays. Roll to open the next round."),
    "own_double": N_("A double of your own! Even 11 beats 65. Claim 22."),
    "doubt_again": N_("Only 3 rolls in 36 beat 55. Lifting is your better chance."),
    "lifted_wrongly": N_("It was true, so this time you pay. Even a good lift can go wrong."),
    "face_the_top": N_("21 is Mia, and beats all. Give up for one life, or lift: two if it is real."),
    "gave_up": N_("You gave up, so nobody will ever see those dice."),
    "last_life": N_("Mia again! On your last life, giving up loses for sure. Lift."),
}


def for_newcomers(_: Words) -> str:
    return _(
        "New here? Roll in secret, then claim more than the last player did, true or not. "
        "If you doubt their claim, lift the cup instead. Whoever was wrong pays."
    )


def tip(_: Words, game: GameView) -> str:
    if step := lesson.step(game):
        return _(TIPS[step.tip])
    return _("Done! The next game has real dice.")
