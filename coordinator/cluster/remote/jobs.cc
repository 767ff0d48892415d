#include "coordinator/cluster/remote/jobs.h"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/wire/messages.h"

namespace tileray {
namespace {

std::string UserName() {
  const char* chosen = std::getenv("TILERAY_USER");
  if (chosen != nullptr && *chosen != 0) return chosen;
  passwd entry = {};
  passwd* found = nullptr;
  std::array<char, 4096> text = {};
  getpwuid_r(geteuid(), &entry, text.data(), text.size(), &found);
  // Containers often run as a user with no name.
  return found != nullptr ? found->pw_name : absl::StrCat(geteuid());
}

std::string Describe(const ListedJob& job) {
  return absl::StrCat("job ", job.id, ", ", ShownName(job.requester.scene()),
                      " of ", UserAtMachine(job.requester));
}

absl::StatusOr<ListedJob> ChooseJob(const WorkerAnswers& answers,
                                    const std::string& id,
                                    const std::string& user) {
  std::vector<ListedJob> jobs = JobsOf(answers);
  std::erase_if(jobs, [&](const ListedJob& job) {
    return id.empty() ? job.requester.user() != user : job.id != id;
  });
  if (jobs.size() == 1) return jobs[0];
  if (!jobs.empty()) {
    std::string why = "you have several jobs; name one:";
    for (const ListedJob& job : jobs)
      absl::StrAppend(&why, "\n  ", Describe(job));
    return absl::FailedPreconditionError(why);
  }
  std::string why = id.empty() ? "you have no job" : "there is no job " + id;
  why += " on the workers that --workers or TILERAY_WORKERS names";
  for (const auto& [label, description] : answers) {
    if (description.ok()) continue;
    absl::StrAppend(&why, "\n  ", label,
                    " is unreachable: ", description.status().message());
  }
  return absl::NotFoundError(why);
}

}  // namespace

proto::Requester OwnRequester(const FarmOptions& options) {
  utsname system = {};
  uname(&system);
  proto::Requester requester;
  requester.set_id(std::random_device()());
  requester.set_user(UserName());
  requester.set_machine(system.nodename);
  requester.set_scene(options.scene_name);
  requester.set_priority(
      static_cast<proto::Requester::Priority>(options.priority));
  return Bounded(std::move(requester));
}

std::vector<ListedJob> JobsOf(const WorkerAnswers& answers) {
  std::map<uint32_t, ListedJob> by_id;
  std::set<uint64_t> instances = {0};  // That of `local`, which is not shared.
  double threads = 0;
  for (const auto& [label, worker] : answers) {
    if (!worker.ok() || !instances.insert(worker->hello().instance()).second)
      continue;
    threads += worker->hello().threads();
    for (const proto::Description::Job& listed : worker->jobs()) {
      ListedJob& job = by_id[listed.requester().id()];
      job.requester = Bounded(listed.requester());
      job.progress = std::max<double>(job.progress, listed.progress());
      job.share += double{listed.share()} * worker->hello().threads();
      job.workers.push_back(label);
      job.cancelled |= listed.cancelled();
    }
  }
  std::vector<ListedJob> jobs;
  for (auto& [id, job] : by_id) {
    job.id = absl::StrFormat("%08x", id);
    job.share /= threads;
    jobs.push_back(std::move(job));
  }
  std::ranges::stable_sort(
      jobs, {}, [](const ListedJob& job) { return job.requester.user(); });
  return jobs;
}

absl::StatusOr<std::string> CancelJob(const FarmOptions& options,
                                      const std::string& id, bool force) {
  proto::CancelRequest request;
  *request.mutable_by() = OwnRequester(options);
  const std::string& user = request.by().user();
  absl::StatusOr<WorkerAnswers> answers = AskWorkers(options);
  if (!answers.ok()) return answers.status();
  const absl::StatusOr<ListedJob> job = ChooseJob(*answers, id, user);
  if (!job.ok()) return job.status();
  if (job->requester.user() != user && !force) {
    return absl::PermissionDeniedError(
        Describe(*job) + ", is not yours; --force cancels it all the same");
  }

  request.set_id(job->requester.id());
  answers = AskWorkers(options, request);
  if (!answers.ok()) return answers.status();
  if (std::ranges::none_of(JobsOf(*answers), &ListedJob::cancelled)) {
    return absl::NotFoundError(Describe(*job) +
                               ", has ended, or its workers no longer answer");
  }
  return "cancelled " + Describe(*job);
}

}  // namespace tileray
