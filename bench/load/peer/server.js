// By the Numbers for six, with the same moves and the same secrets as ours. Usage: node server.js PORT DECK [FOLDER]
// It is kept as cheap as boardgame.io allows: no undo, no phases, no timers, and card numbers in place of texts.

const { readFileSync } = require("node:fs");
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");
const { FlatFile, Server } = require("boardgame.io/server");

const [port, deck, folder] = process.argv.slice(2);
const TEXTS = JSON.parse(readFileSync(deck)).cards.filter((card) => !card.adult).map((card) => card.standard.text);
const SEATS = ["0", "1", "2", "3", "4", "5"];
const WORTH = [4, 3, 2, 1, 0, 0];

function draw(random, taken) {
  let card;
  do card = random.Die(TEXTS.length) - 1;
  while (taken.includes(card));
  taken.push(card);
  return card;
}

function begin(G, random) {
  const correct = draw(random, [...G.played]);
  Object.assign(G, { answerer: SEATS[G.played.length % 6], phase: "writing", correct });
  return Object.assign(G, { numbers: {}, options: {}, dummies: {}, lineup: [], picks: [], ready: [] });
}

const move = (play) => ({ move: play, client: false, redact: true, ignoreStaleStateID: true });

const game = {
  name: "numbers",
  disableUndo: true,
  turn: { activePlayers: ActivePlayers.ALL },
  setup: ({ random }) => begin({ played: [], scores: [0, 0, 0, 0, 0, 0] }, random),
  moves: {
    write: move(({ G, playerID, random }, number) => {
      if (G.phase !== "writing" || playerID === G.answerer || playerID in G.numbers) return INVALID_MOVE;
      G.numbers[playerID] = Number(number);
      if (Object.keys(G.numbers).length < 5) return;
      const taken = [...G.played, G.correct];
      for (const writer in G.numbers) G.options[writer] = [draw(random, taken), draw(random, taken)];
      G.phase = "choosing";
    }),
    dummy: move(({ G, playerID, random }, choice) => {
      if (G.phase !== "choosing" || playerID === G.answerer || playerID in G.dummies) return INVALID_MOVE;
      G.dummies[playerID] = G.options[playerID][choice];
      if (Object.keys(G.dummies).length < 5) return;
      G.lineup = random.Shuffle([G.correct, ...Object.values(G.dummies)]);
      G.phase = "guessing";
    }),
    pick: move(({ G, playerID }, place) => {
      if (G.phase !== "guessing" || playerID !== G.answerer || G.picks.includes(place)) return INVALID_MOVE;
      const owner = SEATS.find((seat) => G.dummies[seat] === G.lineup[place]);
      G.scores[owner ?? playerID] += owner ? 2 : WORTH[G.picks.length];
      G.picks.push(place);
      if (!owner || G.picks.length === 5) G.phase = "reveal";
    }),
    ready: move(({ G, playerID, random }) => {
      if (G.phase !== "reveal" || G.ready.includes(playerID)) return INVALID_MOVE;
      if (G.ready.push(playerID) < 6) return;
      G.played.push(G.correct);
      begin(G, random);
    }),
  },
  playerView({ G, playerID }) {
    const [writer, shown] = [playerID !== G.answerer, G.phase === "reveal"];
    const view = { round: G.played.length + 1, answerer: G.answerer, scores: G.scores, ready: G.ready };
    if (!writer && !G.lineup.length) return { ...view, phase: "preparing" };
    const ownerOf = (card) => SEATS.find((seat) => G.dummies[seat] === card);
    return {
      ...view,
      phase: G.phase,
      correct: writer || shown ? TEXTS[G.correct] : null,
      done: Object.keys(G.phase === "writing" ? G.numbers : G.dummies),
      numbers: G.phase === "writing" ? { [playerID]: G.numbers[playerID] } : G.numbers,
      options: G.phase === "choosing" ? G.options[playerID].map((card) => TEXTS[card]) : [],
      lineup: G.lineup.map((card, place) => {
        const picked = G.picks.includes(place);
        return { text: TEXTS[card], picked, owner: picked || shown ? ownerOf(card) : null };
      }),
    };
  },
};

const server = Server({ games: [game], origins: [], db: folder ? new FlatFile({ dir: folder }) : undefined });
// It has no setting for the address, and would listen on all of them.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
server.run(Number(port));
