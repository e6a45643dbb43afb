// Games that were played in the 1950s, as settings for the Watch page.

export const HISTORIC_GAMES = [
  {
    title: "The 25% game",
    query: "opponent=inverse:25",
    story:
      "A quarter of the time, the opponent plays the opposite of the animal’s last move. " +
      "Kirsch’s animal won by 2,960 to 2,710.",
  },
  {
    title: "The 10% game",
    query: "opponent=inverse:10&timeConstant=30",
    story:
      "The opponent is more capricious, and the animal learns more slowly. " +
      "Kirsch’s won by 23,131 to 22,881.",
  },
  {
    title: "The echo",
    query: "opponent=echo:10&timeConstant=2&lead=1000",
    story:
      "The opponent repeats the animal’s move of ten trials ago, which the animal cannot see. " +
      "After 45,500 trials Kirsch’s stumbled on a way to win every time.",
  },
  {
    title: "The sequence that beats it",
    query: "opponent=debruijn:5&stimulus=opponent:4&timeConstant=16",
    story:
      "The opponent repeats a cycle in which what happened last time never happens next. " +
      "Kirsch’s animal lost by 3,508 to 3,758. The time constant is our guess.",
  },
  {
    title: "Shannon against SEER",
    query: "learner=shannon&opponent=seer&trials=2000",
    story:
      "Two penny-matching machines from Bell Laboratories, rebuilt from second-hand accounts. " +
      "Their duel gave Kirsch’s laboratory the idea.",
  },
];
