"""The short lists of words that no library has in the form that we need."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ENGLISH = _words("""
    a about above according across actually after afterwards again against ago all almost alone along already also
    although always am among amongst amount an and another any anybody anyhow anymore anyone anything anyway anywhere
    are around as at away back be became because become becomes becoming been before beforehand behind being below
    beside besides between beyond both but by call came can cannot co come comes could de despite did do does doing done
    down dr due during e.g. each eg eight either eleven else elsewhere enough especially etc even ever every everybody
    everyone everything everywhere except few fifteen fifty find first five for former formerly forty found four from
    full further get gets getting give given gives go goes going gone got had has have having he hence her here
    hereafter hereby herein hereupon hers herself him himself his how however hundred i i.e. ie if in inc including
    indeed instead into is it its itself just keep last latter latterly least less let like ltd made make makes many may
    maybe me meanwhile might mine more moreover most mostly move mr mrs ms much must my myself name namely neither never
    nevertheless next nine no nobody none noone nor not nothing now nowhere of off often oh ok okay on once one ones
    only onto or other others otherwise ought our ours ourselves out over own part per perhaps please put quite rather
    re really said same say saying says see seem seemed seeming seems several shall she should since six sixty so some
    somebody somehow someone something sometime sometimes somewhat somewhere still such take ten than that the their
    theirs them themselves then thence there thereafter thereby therefore therein thereof thereupon these they thing
    things third this those though three through throughout thru thus till to together told too took toward towards
    twelve twenty two un under unless until unto up upon us very via vs was we well went were what whatever when whence
    whenever where whereafter whereas whereby wherein whereupon wherever whether which while whilst whither who whoever
    whole whom whose why will with within without would yeah yes yet you your yours yourself yourselves
    ain't aren't can't could've couldn't didn't doesn't don't hadn't hasn't haven't he'd he'll i'd i'll i'm i've isn't
    it'd it'll mightn't mustn't needn't shan't she'd she'll should've shouldn't that'll there'll they'd they'll they're
    they've wasn't we'd we'll we're we've weren't who'd who'll who've won't would've wouldn't y'all you'd you'll you're
    you've arent cant couldnt didnt doesnt dont hasnt havent im isnt ive shouldnt thats theyre wasnt wont wouldnt youre
    ll ve n't gonna wanna
""")

CONTENT_WORDS = _words("""
    ehrlich ernst gott mann mensch menschen mittel ordnung recht rechte schlecht startseite suche zeit
    acuerdo cuenta empleo estado estados horas lugar medio pais poder tiempo trabajar trabajo valor verdad
    cher chers chère chères essai force naturel naturelle parole pièce retour valeur état
    attesa città consiglio cortesia forza futuro gruppo lavoro mondo paese posto registrazione scopo stato tempo titolo
    uomo vita apoio caminho conselho grupo hora horas local obra povo sistema trabalhar trabalho viagem área
    вода война время голова город дверь дело деньги дом дорога друг душа жена женщина жизнь земля книга комната лицо
    люди мать машина место мир мира москва народ нога ночь отец работа ребенок россия рука русский свет сила слово стол
    страна утро человек زيارة الوقت لقاء घर
""")
"""Nouns and adjectives that the library's lists hold, and that an analyst may well be looking for."""

ACRONYMS = frozenset(word.upper() for word in ENGLISH if 1 < len(word) < 4 and word.isalpha()) | _words("""
    ACT ADD AID AIDS AIM APE ARM ART BAT CAP CARE CAT COP DOT ERA FAST GAP ICE LED MAD MAP NICE PAN PET PIN POP RAM SAD
    SAP SAT SEAL SIM SNAP STAR START STEM SWIFT TIN VAT WHO WIC YES ZIP
""")
"""Ordinary words that can be something else in capitals."""

CONNECTORS = _words("of the and & d' de la le du des del di da do van von der für y et und")
"""The only stop words allowed inside a phrase."""

_NOTHING = """
    nil, none, no, nope, nothing, nothing else, nothing really, nothing to add, not really, none at all, nothing at all,
    keine, nein, nichts, nix, rien, ras, r.a.s., non, aucun, aucune, néant, rien à signaler, nada, ninguno, ninguna,
    não, nenhum, nenhuma, niente, nulla, nessuno, geen, niets, nee, нет, ничего, لا, لا شيء, لا يوجد, नहीं, कुछ नहीं,
    无, 無, 没有, 沒有, 暂无, なし, 特になし
"""
_NON_ANSWERS = """
    n a, na, n.a., nan, null, no comment, no comments, no answer, no response, no opinion, no idea, not applicable,
    not sure, i'm not sure, unsure, don't know, dont know, do not know, i don't know, i dont know, i do not know, dunno,
    idk, dk, prefer not to say, no thanks, blank, x, xx, xxx,
    k a, k.a., ka, keine angabe, keine ahnung, kein kommentar, weiß nicht, weiss nicht, ich weiß nicht,
    ich weiß es nicht, aucune idée, nsp, je ne sais pas, ne sais pas, sais pas, sans avis, sans objet,
    pas de commentaire, no sé, no se, no lo sé, ns nc, no aplica, sin comentarios,
    não sei, non so, non lo so, weet niet, nvt, n.v.t., не знаю, нет ответа, без комментариев, затрудняюсь ответить,
    لا أعرف, لا اعرف, لا أعلم, لا تعليق, पता नहीं, मालूम नहीं, कोई टिप्पणी नहीं,
    不知道, 不清楚, 没意见, 无意见, 不适用, わからない
"""
NOTHING_ANSWERS, NON_ANSWERS = (
    frozenset("".join(answer.split()) for answer in listed.split(",")) for listed in (_NOTHING, _NON_ANSWERS)
)
"""Whole texts that answer "nothing", and those that decline to answer, each as its words run together."""
