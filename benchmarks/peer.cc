// Times OpenSpiel's own random rollouts, so that no Python call falls inside the measurement.
#include <chrono>

#include "open_spiel/algorithms/mcts.h"

extern "C" double playouts_per_second(const char* name, double seconds) {
  constexpr int kBatch = 200;
  const auto game = open_spiel::LoadGame(name);
  const auto root = game->NewInitialState();
  open_spiel::algorithms::RandomRolloutEvaluator rollouts(kBatch, /*seed=*/1);

  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> spent{};
  double playouts = 0;
  while (spent.count() < seconds) {
    rollouts.Evaluate(*root);
    playouts += kBatch;
    spent = std::chrono::steady_clock::now() - start;
  }
  return playouts / spent.count();
}
