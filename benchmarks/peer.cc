// Times OpenSpiel's own random rollouts, so that no Python call falls inside the measurement.
#include <chrono>
#include <random>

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

// For games that end by other rules there, so that only moves can be compared.
extern "C" double moves_per_second(const char* name, double seconds) {
  const auto game = open_spiel::LoadGame(name);
  std::mt19937 random(1);

  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> spent{};
  double moves = 0;
  while (spent.count() < seconds) {
    for (auto state = game->NewInitialState(); !state->IsTerminal(); ++moves) {
      const auto legal = state->LegalActions();
      state->ApplyAction(legal[random() % legal.size()]);
    }
    spent = std::chrono::steady_clock::now() - start;
  }
  return moves / spent.count();
}
