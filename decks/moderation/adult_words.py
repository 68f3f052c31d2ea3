"""Words that suggest a card is for adults. The lists are model-written, in lower case and without accents."""

ENGLISH = """
    anal bdsm blowjob blowjobs boner boob boobs brothel clit clitoris cocaine condom condoms cunt dildo dildos
    ejaculate ejaculation erection erotic erotica fetish fetishes foreplay fuck fucked fucker fucking fucks genitals
    handjob hentai heroin hookup hookups horny intercourse kink kinks kinky lapdance lingerie lsd lube marijuana
    masturbate masturbated masturbating masturbation mdma meth milf naked nipple nipples nude nudes nudity onlyfans
    orgasm orgasms orgies orgy penis porn porno pornography pornstar prostitute prostitutes pussy quickie rape raped
    semen sex sexiest sext sexted sexting sexts sexual sexually sexy shag shagged slut sluts stoned stripper strippers
    striptease threesome threesomes tits topless vagina vibrator vibrators virginity wank wanked wanking whore cannabis
"""
FRENCH = """
    baise baisee baisable branler branlette capote capotes coquine couilles cunnilingus defonce defoncee
    echangisme echangiste ejaculer encule enculer erotique erotiques fantasme fantasmes fellation fetichisme fetichiste
    gode godemichet kamasutra levrette libertin libertinage libertine masturbe masturbee masturber masturbes nichons
    niquer orgasme orgasmes orgie partouze pornographie pornographique pornos preliminaires preservatif preservatifs
    prostituee prostituees pute putes salope sexe sexto sextos sextoy sextoys sexualite sexuel sexuelle sexuellement
    sexuelles sexuels sodomie sperme vagin vibromasseur virginite
"""
WORDS = frozenset(ENGLISH.split() + FRENCH.split())

# These are harmless in another language: a bite to eat, a cul-de-sac.
ONLY_IN = {
    "en": frozenset(["cock", "cum", "dick", "dicks", "weed"]),
    "fr": frozenset(["baiser", "bite", "bites", "chatte", "cul", "jouir", "nu", "nue", "nues", "nus", "seins", "viol"]),
}

PHRASES = (
    "blow job",
    "body count",
    "friends with benefits",
    "hooked up with",
    "made love",
    "make love",
    "making love",
    "one night stand",
    "one night stands",
    "skinny dipping",
    "slept with",
    "strip club",
    "strip poker",
    "turns you on",
    "couche avec",
    "coucher avec",
    "coup d un soir",
    "coups d un soir",
    "faire l amour",
    "fais l amour",
    "fait l amour",
    "plan a trois",
    "plan cul",
)
PHRASE_OPENINGS = frozenset(phrase.partition(" ")[0] for phrase in PHRASES)

# Japanese has no spaces, so these are patterns. Lookarounds exclude ピエロ, イエロー, エッチング, 裸足 and the like.
JAPANESE = """
    (?<!ユニ)セックス セフレ エッチ(?!ング) えっち(?!ら) (?<![ァ-ヶー])エロ(?!ー) えろい 性行為 性交 性欲 性癖 性感
    性器 (?<![男女個理感知中])性的 自慰 オナニー 射精 勃起 童貞 処女(?![作航]) 初体験 経験人数 体位 全裸
    裸(?![足眼子]) ヌード(?!ル) おっぱい 巨乳 乳首 ちんこ ちんちん(?!電車) まんこ フェラ(?![ーガ]) コンドーム 避妊
    ラブホ 風俗(?!習慣) ソープランド 売春 援交 ポルノ(?!グラフィティ) アダルトビデオ av女優 下ネタ
    ワンナイト(?!人狼) 一夜限り 不倫 痴漢 (?<![ァ-ヶー])レイプ 大麻 覚醒剤 覚せい剤 コカイン 麻薬
"""
