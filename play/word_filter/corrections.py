"""Where the filter departs from its lists, which were made for searching the web and not for a classroom.

All of it is model-written, in lower case. Commas separate the entries.
"""


def entries(text: str) -> frozenset[str]:
    return frozenset(filter(None, (entry.strip() for entry in text.split(","))))


# Listed, but more often meant innocently.
EVERYDAY = entries("""
    bareback, bastardized, big black, bs, butt, domination, escort, eunuch, fecal, girl on, hard core, hardcore, hoe,
    hookup, hookups, how to kill, huge fat, jelly donut, kink, kinks, lube, mf, mr hands, naked, santorum, scat,
    shota, shrimping, skeet, snatch, snowballing, spunk, strap on, suck, sucks, tainted love, taste my, tied up,
    tight white, tongue in a, tushy, twinkie, undressing, xx, xxx, poof, lolita, swinger, fingering, pegging,
    dog style, sadism, playboy, simp, smut, bondage, bordel, bosser, bourré, bourrée, caca, cailler, capote, capotes,
    coquine, defonce, defoncee, drague, fantasme, fantasmes, folle, gerbe, gerber, gueule, levrette, libertine, meuf,
    nu, nue, nues, nus, péter, pipi, pédale, preliminaires, ramoner, tanche, tapette, teuf, trique, veuve, weed, 3p,
    sm, cornhole, déconne, déconner, étron, octopussy,
    いたずら, ウェブカメラ, エスコート, おしっこ, おしり, オシリ, お尻, カント, グロ, しばり, スラット, スリット,
    なめ, ハードコア, ファンタジー, フィスト, フック, ぶっかけ, ボールを蹴る, ぽっちゃり, ユダヤ人, ラティーナ,
    ラバー, レズビアン, ゲイの男性, ローター, ロリータ, ディック, ゴックン, 拷問, 殺人事件, 支配, 女王様, 女子高生,
    女装, 人種, 挿入, 足を広げる, 脱衣, 直腸, 奴隷, 覗き, 縛り, 噴出, 糞, 平手打ち, 毛深い, 誘惑, 幼児, 裸, 両性,
    両刀, 卍, 宦官, 初体験, 一夜限り
""")

# Insults and slang that the lists lack.
MISSING = entries("""
    bâtard, cumshot, deez nuts, douchebag, pd, prick, teub, きんたま, くたばれ,
    arse, bellend, biatch, boobies, btch, fag, fck, fcking, fuking, fukin, kill yourself, kys, nigg, piss, shat,
    golliwog, gook, hitler, sieg heil, spastic, spaz, wog,
    ben dover, dixie normous, hugh jass, mike hawk, mike hunt, mike oxlong, nick gurr, jean cule,
    bougnoule, connerie, couille, couillon, fdp, nique, ntm, pétasse, ta gueule, tafiole, tarlouze, trouduc,
    うんこ野郎, きちがい, くそやろう, クソ野郎, ちんぽ, ぶっ殺す, 殺すぞ, ガイジ, ブス
""")
# In kana, 死ね is also how many harmless sentences end, as 楽しいしね does.
MISSING_PATTERNS = ("(?<![必決])死ね(?![るなたばまずぬ])", r"^(?:しね|シネ|氏ね)+\W*$")

# Rude in one language, and an everyday word or a name in the other.
ONLY_IN = {
    "en": entries("retard"),
    "fr": entries("baiser, bander, bite, bitte, chatte, con, gode, jouir, nique, pd, pede, seins, viol"),
}
# Short words that tell which language a text is in.
MARKERS = {
    "en": entries("the, my, your, of, to, and, i, is, it, with, at, in, from, or, you, was, have"),
    "fr": entries("le, les, un, une, ma, mon, ta, tu, es, est, de, du, en, et, je, des, au, gros, grosse, sale, petit"),
}

# Rude wherever they stand in a word.
INSIDE_ANY_WORD = entries("asshole, bitch, blowjob, connard, connasse, dildo, faggot, fuck, putain")
# Rude with an ending, or joined to one of `JOINED` on either side.
STEMS = entries("""
    arse, ass, bastard, boob, cock, cunt, dick, encule, merde, nigga, nigger, penis, piss, porn, pussy, pute, salope,
    sex, shit, slut, twat, wank, whore
""")
JOINED = entries("""
    bag, big, boy, bull, dumb, eat, eater, face, fat, girl, grosse, head, hole, horse, huge, ilike, ilove, king,
    licker, little, lord, man, master, mr, mrs, my, sale, stain, sucker, suckmy, the, ur, wad, wipe, xx, your
""")
ENDINGS = entries("ed, er, ers, ing, in, y")

# Words, names and phrases that hold a listed word, or look like one in disguise. They are read before any list.
INNOCENT = entries("""
    assed, asser, assy, cocked, cocker, cockers, cocking, cocky, cockhorse, dicker, dickers, dickey, dicky, dickin,
    dickman, booby, sexed, sexing, sexes, cummings, baisers, sucé, sucez, shiite, shiites, râpe, râpes, râpé, râpés,
    annal, annals, bonner, blue tit, blue tits, great tit, coal tit, tit for tat, cum laude, maine coon, maine coons,
    moby dick, spotted dick, pussy cat, pussy willow, cock a doodle, spic and span, cul de sac, cul sec,
    pros and cons, chili con, comic con, con carne, homo sapiens, sex pistols, paint stripper, oilseed rape,
    rape seed, shag rug, shag pile, kinky boots, kinky hair, horny toad, tit bit, tit bits, 45s,
    pique nique, pique niques, pique niquer, p'tit, p'tits, p’tit, p’tits, râpée, râpées, rapé, rapés, rapée, rapées,
    fromage rape, carottes rapees, un baiser, bander les yeux, les enfoirés, suce mon pouce, suce son pouce
""")
INNOCENT_JAPANESE = entries("""
    がちんこ, ぱちんこ, かちんこ, ちんこう, まんこう, いちまんこ, ひゃくまんこ, ホモ・サピエンス, ホモサピエンス,
    完全変態, ポルノグラフィティ, ユニセックス, 異性交, エッチング, カフェラテ, フェライト, ペリフェラル, いきちがい,
    行きちがい, のどちんこ, 定性的, ききちがい, 聞きちがい, かきちがい, 書きちがい, はきちがい, にまんこ, さんまんこ,
    よんまんこ, ごまんこ, にくまんこ, あんまんこ, カフェラッテ, スヌード, エセックス, 応援交, 個性交, 大麻町
""")
