"""The words of the synthetic corpus: tokenised pairs of English and French, before elision."""

Pair = tuple[str, str]


def _nouns(text: str) -> tuple[Pair, ...]:
    return tuple((entry.split(":")[0], entry.split(":")[1]) for entry in text.split())


# Every noun begins with a consonant and adds -s for the plural, in both languages.
MASCULINE = _nouns(
    "book:livre pen:stylo bag:sac bicycle:vélo bed:lit pencil:crayon basket:panier piano:piano "
    "violin:violon drum:tambour mirror:miroir phone:téléphone ticket:billet notebook:cahier "
    "sofa:canapé bowl:bol stool:tabouret cushion:coussin helmet:casque toy:jouet"
)
FEMININE = _nouns(
    "table:table chair:chaise lamp:lampe key:clé cup:tasse bottle:bouteille guitar:guitare "
    "flute:flûte shirt:chemise suitcase:valise letter:lettre spoon:cuillère fork:fourchette "
    "candle:bougie doll:poupée map:carte jacket:veste plant:plante rope:corde shovel:pelle"
)

INTRODUCTIONS = (
    ("I bought {} .", "J' ai acheté {} ."),
    ("We found {} .", "Nous avons trouvé {} ."),
    ("Marie is looking for {} .", "Marie cherche {} ."),
    ("Paul brought {} yesterday .", "Paul a apporté {} hier ."),
    ("Have you seen {} ?", "As-tu vu {} ?"),
    ("Here , take {} .", "Tiens , prends {} ."),
)
# English singular and plural; French masculine, feminine and plural.
DETERMINERS = (
    (("the", "the"), ("le", "la", "les")),
    (("my", "my"), ("mon", "ma", "mes")),
    (("your", "your"), ("ton", "ta", "tes")),
    (("this", "these"), ("ce", "cette", "ces")),
)

# A pronoun sentence is an opener, a clause and a place. `@` is the pronoun.
OPENERS = (
    ("", ""),
    ("Well ,", "Eh bien ,"),
    ("Of course ,", "Bien sûr ,"),
    ("In fact ,", "En fait ,"),
    ("But", "Mais"),
    ("I think that", "Je pense que"),
    ("Paul knows that", "Paul sait que"),
    ("Marie believes that", "Marie croit que"),
)
PLACES = (
    ("in the kitchen", "dans la cuisine"),
    ("in the garden", "dans le jardin"),
    ("in the garage", "dans le garage"),
    ("in the cellar", "dans la cave"),
    ("in the attic", "dans le grenier"),
    ("in the bedroom", "dans la chambre"),
    ("on the balcony", "sur le balcon"),
    ("on the terrace", "sur la terrasse"),
    ("near the window", "près de la fenêtre"),
    ("behind the house", "derrière la maison"),
    ("at the office", "au bureau"),
    ("at the hotel", "à l' hôtel"),
)

# No adjective or participle: it would agree with the pronoun and give its gender away.
SINGULAR_CLAUSES = (
    ("it is {}", "@ est {}"),
    ("it was {}", "@ était {}"),
    ("it is still {}", "@ est encore {}"),
    ("it was already {}", "@ était déjà {}"),
    ("it will be {}", "@ sera {}"),
    ("it will stay {}", "@ restera {}"),
    ("it must stay {}", "@ doit rester {}"),
    ("it is no longer {}", "@ n' est plus {}"),
    ("it is {} and it will stay there", "@ est {} et @ y restera"),
)
PLURAL_CLAUSES = (
    ("they are {}", "@ sont {}"),
    ("they were {}", "@ étaient {}"),
    ("they are still {}", "@ sont encore {}"),
    ("they were already {}", "@ étaient déjà {}"),
    ("they will be {}", "@ seront {}"),
    ("they will stay {}", "@ resteront {}"),
    ("they must stay {}", "@ doivent rester {}"),
    ("they are no longer {}", "@ ne sont plus {}"),
    ("they are {} and they will stay there", "@ sont {} et @ y resteront"),
)

# Clauses that decide their pronouns themselves, by the French words that stand for `@`.
SELF_CONTAINED: dict[tuple[str, ...], tuple[Pair, ...]] = {
    ("c'",): (
        ("it is a pleasure to work {}", "@ est un plaisir de travailler {}"),
        ("it was a good idea to eat {}", "@ était une bonne idée de manger {}"),
    ),
    ("cela",): (
        ("it annoys me to wait {}", "@ m' agace d' attendre {}"),
        ("it helps to work {}", "@ aide de travailler {}"),
    ),
    ("on",): (
        ("they say there are mice {}", "@ dit qu' il y a des souris {}"),
        ("they speak French {}", "@ parle français {}"),
    ),
    ("tout",): (
        ("it all began {}", "@ a commencé {}"),
        ("it all went well {}", "@ s' est bien passé {}"),
    ),
    ("on", "cela"): (("they speak French {} and it helps", "@ parle français {} et @ aide"),),
}
