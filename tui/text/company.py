"""What bots say."""

from engine.bots.company import Line
from tui.text.language import N_

LINES: dict[Line, str] = {
    "worth_a_try": N_("It was worth a try."),
    "miscounted": N_("I must have miscounted."),
    "thought_so": N_("I thought so."),
    "nice_try": N_("Nice try."),
    "told_you": N_("I did tell you."),
    "honest_face": N_("Would I lie to you?"),
    "had_to_see": N_("I had to see it."),
    "sorry_to_doubt": N_("Sorry I doubted you."),
    "top_claim": N_("Have a look, if you dare."),
    "keep_it": N_("I would rather not know."),
    "last_chance": N_("One life is all I need."),
    "good_game": N_("That is me done. Good game!"),
    "thanks": N_("Thank you for the game."),
}
