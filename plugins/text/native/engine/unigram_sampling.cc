#include "unigram_sampling.h"

#include <cmath>
#include <map>

namespace text {
namespace {

// Turns log-weights into weights, scaled so that the largest is 1. Returns the log of their sum.
double exponentiate(std::vector<double>& weights) {
  const double largest = *std::max_element(weights.begin(), weights.end());
  double sum = 0;
  for (double& weight : weights) sum += weight = std::exp(weight - largest);
  return largest + std::log(sum);
}

size_t draw(std::vector<double>& log_weights, const Sampling& sampling) {
  exponentiate(log_weights);
  return std::discrete_distribution<size_t>(log_weights.begin(),
                                            log_weights.end())(sampling.random);
}

// Sums the paths to each position, then walks back from the end.
std::vector<LatticeEdge> sample_among_all(const EdgesByEnd& edges, const Sampling& sampling) {
  std::vector<double> log_sums(edges.size()), weights;
  const auto weigh = [&](size_t end) -> std::vector<double>& {
    weights.clear();
    for (const LatticeEdge& edge : edges[end]) {
      weights.push_back(log_sums[edge.begin] + sampling.alpha * edge.score);
    }
    return weights;
  };
  for (size_t end = 1; end < edges.size(); ++end) log_sums[end] = exponentiate(weigh(end));
  std::vector<LatticeEdge> path;
  for (size_t end = edges.size() - 1; end > 0; end = path.back().begin) {
    path.push_back(edges[end][draw(weigh(end), sampling)]);
  }
  return path;
}

// Walking back from the end, a path takes each position's best edge except at its detours. The
// next best path is always a known one with one more detour, nearer the start than its others.
std::vector<LatticeEdge> sample_among_best(const EdgesByEnd& edges, const Sampling& sampling) {
  const auto last = static_cast<uint32_t>(edges.size() - 1);
  std::vector<double> best_scores(edges.size());
  std::vector<const LatticeEdge*> chosen(edges.size());
  const auto score_through = [&](const LatticeEdge& edge) {
    return best_scores[edge.begin] + edge.score;
  };
  for (size_t end = 1; end <= last; ++end) {
    for (const LatticeEdge& edge : edges[end]) {
      if (!chosen[end] || score_through(edge) > score_through(*chosen[end])) chosen[end] = &edge;
    }
    best_scores[end] = score_through(*chosen[end]);
  }

  struct Path {
    size_t parent;
    uint32_t detour_end;
    const LatticeEdge* detour;
  };
  const auto wanted = static_cast<size_t>(sampling.nbest_size);
  std::multimap<double, Path> by_loss = {{0, {0, 0, nullptr}}};
  std::vector<Path> paths;
  std::vector<double> log_weights;
  while (paths.size() < wanted && !by_loss.empty()) {
    const auto [loss, path] = *by_loss.begin();
    by_loss.erase(by_loss.begin());
    for (uint32_t end = path.detour ? path.detour->begin : last; end; end = chosen[end]->begin) {
      for (const LatticeEdge& edge : edges[end]) {
        const double total = loss + best_scores[end] - score_through(edge);
        const bool is_full = by_loss.size() == wanted;
        if (&edge == chosen[end] || (is_full && total >= by_loss.rbegin()->first)) continue;
        if (is_full) by_loss.erase(std::prev(by_loss.end()));
        by_loss.insert({total, {paths.size(), end, &edge}});
      }
    }
    paths.push_back(path);
    log_weights.push_back(-sampling.alpha * loss);
  }

  for (size_t i = draw(log_weights, sampling); i > 0; i = paths[i].parent) {
    chosen[paths[i].detour_end] = paths[i].detour;
  }
  std::vector<LatticeEdge> path;
  for (uint32_t end = last; end > 0; end = path.back().begin) path.push_back(*chosen[end]);
  return path;
}

}  // namespace

std::vector<LatticeEdge> sample_path(const EdgesByEnd& edges, const Sampling& sampling) {
  return sampling.nbest_size < 0 ? sample_among_all(edges, sampling)
                                 : sample_among_best(edges, sampling);
}

}  // namespace text
