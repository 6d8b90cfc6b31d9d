"""What people say at a table, as they begin to type it. A hundred lines in each language, model-written."""

_ENGLISH = """
lol | really | brb | hey | hi | hello | liar | lies | no way | nope | yes | yeah right | ok | okay | oh no
wow | what | why | wait | well played | gg | good game | good luck | go on | g2g | gr8 | l8r | b4 you lift
as if | aaah | aaargh | argh | ah | and now? | are you sure | again | a good one | bluff | bye | back
bold move | come on | cheater | can't be | damn | do it | don't | easy | eh | end of story | ey | fine
for real | fair enough | haha | hmm | i think not | I doubt it | I'm out | just roll | jk | kk | k thx
let me think | lucky | LOL | maybe | my turn? | nice | never | omg | oops | please | pfff | quick
quit stalling | ready? | rofl | r u sure | sorry | sure | sus | thanks | that's a lie | they always lie
too high | true | ugh | u lie | very funny | xD | you wish | zzz | :) | ??? | +1 | 66? | 21!! | 5 min
*sigh*
"""
_GERMAN = """
aber | ach | ach so | also | alles klar | auf geht's | aha | ähm | Ätsch | bitte | bin gleich da | bis dann
blöd | Bluff | brav | boah | ciao | cool | danke | das stimmt nicht | doch | du lügst | dein Ernst? | echt?
egal | ehrlich | ey du | ey, was soll das | eins noch | endlich | fertig | falsch | frech | Feigling | gut
gelogen | genau | glaub ich nicht | gleich | Glück gehabt | hallo | hä? | hihi | hoppla | heb doch
ich nicht | immer ich | ist klar | ja | jaja | jetzt aber | juhu | klar | komm schon | krass | kein Witz
los | Lüge | Lügner | leider | lass mal | mach schon | Mist | Mäxchen | moin | Moment | na gut | nein
nie im Leben | noch eine Runde | nö | oha | oje | Öhm | Pasch | Pech | puh | Prost | Quatsch | quasi
richtig | Respekt | Revanche | schade | servus | sicher? | so ein Pech | stimmt | toll | tja | tschüss
und? | unglaublich | übel | vielleicht | verdammt | warte | wer ist dran | zu hoch | 2 Minuten
"""
_FRENCH = """
ah bon | allez | alors | attends | à toi | à plus | a-t-il menti | aïe | as-tu fini | bah | bien joué
bonjour | bonsoir | bravo | bof | bête | bé non | c'est faux | c'est à qui | ça va | ça alors | chaud
coucou | courage | d'accord | dommage | désolé | dépêche | encore | euh | et alors | évidemment | eh bien
facile | faux | franchement | génial | gagné | grave | hé | héhé | hein | hop | il ment | impossible
j'ai gagné | je doute | j'arrive | joli | jamais | kimito | l'autre | la chance | lève | là | le bluff | mdr
menteur | menteuse | merci | mince | mais non | n'importe quoi | non | nul | oh là là | oui | ouf | ouais
où ça | pas mal | pardon | pourquoi | ptdr | pfiou | perdu | qu'est-ce que | quoi | quel culot | rien
regarde | réfléchis | re | raté | salut | sérieux | s'il te plaît | super | t'es sûr | tu mens | trop fort
tant pis | un instant | vas-y | vraiment | voilà | y a pas moyen | youpi | zut | 1 seconde
"""

OPENERS = [
    opener.strip()
    for language in (_ENGLISH, _GERMAN, _FRENCH)
    for line in language.strip().splitlines()
    for opener in line.split("|")
]
