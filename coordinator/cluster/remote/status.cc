#include "coordinator/cluster/remote/status.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/wire/messages.h"
#include "coordinator/cluster/remote/jobs.h"

namespace tileray {
namespace {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

std::string Tabulate(const std::vector<Row>& rows) {
  std::vector<int> widths(rows.front().size() - 1);
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max<int>(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      absl::StrAppendFormat(&text, "%-*s  ", widths[i], row[i]);
    }
    absl::StrAppend(&text, row.back(), "\n");
  }
  return text;
}

// Why the worker cannot be used; empty if it can.
std::string Trouble(const absl::StatusOr<proto::Description>& worker) {
  if (!worker.ok())
    return absl::StrCat("unreachable: ", worker.status().message());
  const absl::Status compatible = CheckCompatible(OwnHello(), worker->hello());
  return compatible.ok() ? "" : absl::StrCat("refused: ", compatible.message());
}

std::string State(const absl::StatusOr<proto::Description>& worker) {
  if (std::string trouble = Trouble(worker); !trouble.empty()) return trouble;
  std::set<std::string> frames;
  for (const proto::Description::Frame& frame : worker->frames()) {
    frames.insert(absl::StrCat(frame.loading() ? "loading " : "rendering ",
                               frame.width(), "x", frame.height(), " for ",
                               ShownName(frame.user())));
  }
  if (frames.empty() && worker->busy_threads() == 0) return "idle";
  return absl::StrCat(
      frames.empty() ? "ending cancelled work" : absl::StrJoin(frames, ", "),
      " (", worker->busy_threads(), " busy)");
}

std::string WorkerTable(const WorkerAnswers& answers) {
  std::vector<Row> rows = {{"WORKER", "VERSION", "THREADS", "CPU", "STATE"}};
  for (const auto& [label, worker] : answers) {
    if (!worker.ok()) {
      rows.push_back({label, "-", "-", "-", State(worker)});
      continue;
    }
    const proto::Hello& hello = worker->hello();
    rows.push_back({label, DescribeVersion(hello),
                    absl::StrCat(hello.threads()), Printable(hello.cpu_level()),
                    State(worker)});
  }
  return Tabulate(rows);
}

std::string JobTable(const std::vector<ListedJob>& jobs) {
  if (jobs.empty()) return "";
  std::vector<Row> rows = {
      {"JOB", "USER", "MACHINE", "PRIORITY", "PROGRESS", "SHARE", "SCENE"}};
  for (const ListedJob& job : jobs) {
    const proto::Requester& requester = job.requester;
    rows.push_back({job.id, ShownName(requester.user()),
                    ShownName(requester.machine()),
                    kPriorityNames[requester.priority()],
                    absl::StrFormat("%.0f%%", std::floor(100 * job.progress)),
                    absl::StrFormat("%.0f%%", 100 * job.share),
                    ShownName(requester.scene())});
  }
  return "\n" + Tabulate(rows);
}

std::string ToJson(const WorkerAnswers& answers,
                   const std::vector<ListedJob>& jobs) {
  Json json = {{"workers", Json::array()}, {"jobs", Json::array()}};
  for (const auto& [label, worker] : answers) {
    Json entry = {{"address", label},
                  {"usable", Trouble(worker).empty()},
                  {"state", State(worker)}};
    if (worker.ok()) {
      entry["version"] = worker->hello().version();
      entry["tracer"] = worker->hello().tracer_identity();
      entry["threads"] = worker->hello().threads();
      entry["busy_threads"] = worker->busy_threads();
      entry["cpu_level"] = worker->hello().cpu_level();
    }
    json["workers"].push_back(entry);
  }
  const auto rounded = [](double part) { return std::round(1e4 * part) / 1e4; };
  for (const ListedJob& job : jobs) {
    json["jobs"].push_back(
        {{"id", job.id},
         {"user", job.requester.user()},
         {"machine", job.requester.machine()},
         {"scene", job.requester.scene()},
         {"priority", kPriorityNames[job.requester.priority()]},
         {"progress", rounded(job.progress)},
         {"share", rounded(job.share)},
         {"workers", job.workers}});
  }
  // Names need not be UTF-8, and in ASCII none can steer a terminal.
  return json.dump(2, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace) +
         "\n";
}

}  // namespace

ClusterStatus StatusOf(const WorkerAnswers& answers) {
  const std::vector<ListedJob> jobs = JobsOf(answers);
  return {.table = WorkerTable(answers) + JobTable(jobs),
          .json = ToJson(answers, jobs),
          .all_usable =
              std::ranges::all_of(answers, [](const WorkerAnswer& answer) {
                return Trouble(answer.description).empty();
              })};
}

}  // namespace tileray
