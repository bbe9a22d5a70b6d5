package io.rankgrove.model.ranks;

/** How the thread by which a rank is judged spent its time, in the unit of the view's metric. */
record RankTime(int rank, double work, double waiting, double mixed) {
  double total() {
    return work + waiting + mixed;
  }

  RankTime withMixedAsWork() {
    return new RankTime(rank, work + mixed, waiting, 0);
  }

  RankTime withMixedAsWaiting() {
    return new RankTime(rank, work, waiting + mixed, 0);
  }
}
