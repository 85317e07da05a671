#include "Launch.h"

#include "sparse-mlir/IO/Input.h"
#include "sparse-mlir/Runtime/Distributed/Ranks.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Resources.h"

#include <charconv>
#include <cstring>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

/// The variables in which a launcher tells each process its place.
struct Launcher {
  const char *size, *localSize, *localRank;
};

/// Open MPI's, MPICH's and Slurm's. The first two may themselves run under the last.
constexpr Launcher kLaunchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_SIZE", "MPI_LOCALNRANKS", "MPI_LOCALRANKID"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE", "SLURM_LOCALID"}};

/// The number that the first of these variables to be set starts with.
std::optional<int> toldByLauncher(const char *Launcher::*variable) {
  for (const Launcher &launcher : kLaunchers) {
    // In a shell from `srun --pty`, a command runs once, however many tasks the step has.
    if (std::string_view(launcher.size).starts_with("SLURM") &&
        !environment("SLURM_PTY_PORT").empty())
      continue;
    std::string_view text = environment(launcher.*variable);
    if (int number = 0; std::from_chars(text.begin(), text.end(), number).ec == std::errc())
      return std::max(number, 0);
  }
  return std::nullopt;
}

bool isOneOfSeveral() {
  // PMIx alone does not say how many there are.
  return toldByLauncher(&Launcher::size).value_or(environment("PMIX_RANK").empty() ? 1 : 2) > 1;
}

/// Runs `body` with every core that the job has on this machine, and keeps those if it says so.
void whileUnbound(FunctionRef<bool()> body) {
  cpu_set_t bound;
  cpu_set_t all;
  std::memset(&all, 0xFF, sizeof(all));
  if (sched_getaffinity(0, sizeof(bound), &bound) == 0 &&
      sched_setaffinity(0, sizeof(all), &all) == 0 && !body())
    sched_setaffinity(0, sizeof(bound), &bound);
}

/// Open MPI binds a process to one core or socket unasked, as if it had a single thread.
bool isBoundByDefault() {
  constexpr std::array kChoices = {"OMPI_MCA_hwloc_base_binding_policy",
                                   "OMPI_MCA_hwloc_base_cpu_list",
                                   "OMPI_MCA_hwloc_base_cpu_set",
                                   "OMPI_MCA_rmaps_base_cpus_per_proc",
                                   "OMPI_MCA_rmaps_base_cpus_per_rank",
                                   "OMPI_MCA_rmaps_rank_file_path",
                                   "OMPI_MCA_orte_rankfile"};
  // As in `--map-by slot:PE=4`.
  bool countsCores =
      environment("OMPI_MCA_rmaps_base_mapping_policy").find('=') != std::string::npos;
  return !environment("OMPI_MCA_orte_bound_at_launch").empty() && !countsCores &&
         std::ranges::all_of(kChoices, [](const char *name) { return environment(name).empty(); });
}

/// The number of threads: never more than the cores that this process may run on.
int chooseThreads(int asked, int localSize) {
  int bound = availableCores();
  int wanted = asked > 0 ? asked : bound;
  whileUnbound([&] {
    wanted = asked > 0 ? asked : std::max(availableCores() / localSize, 1);
    return wanted > bound && isBoundByDefault();
  });
  return std::min(wanted, availableCores());
}

int64_t checksumOf(std::string_view text, std::span<const io::File> files = {}) {
  return static_cast<int64_t>(io::fingerprintOf(text, files));
}

/// The first rank whose `own` is not that of rank 0, or else 0.
int64_t findOddRank(int64_t own) {
  Counts all = Ranks::all().allGather(own);
  auto odd = std::ranges::find_if(all, [&](int64_t each) { return each != all[0]; });
  return odd == all.end() ? 0 : odd - all.begin();
}

/// A file that all ranks see as one and the same need not be read whole to be compared.
int64_t checksumOfInput(io::File input) {
  std::string format = formatOf(input);
  struct stat file{};
  bool isFile = stat(input.name.c_str(), &file) == 0 && S_ISREG(file.st_mode);
  std::string identity =
      concat(file.st_ino, " ", file.st_size, " ", file.st_ctim.tv_sec, " ", file.st_ctim.tv_nsec);
  if (findOddRank(static_cast<int64_t>(std::hash<std::string>()(identity))) == 0 && isFile)
    input.name = "0";
  return checksumOf(format, {&input, 1});
}

void requireOneJob(const Options &options, const GraphFile &graph) {
  auto requireSame = [](std::string_view what, int64_t checksum) {
    if (int64_t rank = findOddRank(checksum))
      fail("ranks 0 and ", rank, " differ in ", what,
           ", but the ranks of a graph with sparse.shard do one job together; for a run of its own "
           "on each rank, leave out those marks");
  };
  requireSame("the graph", checksumOf(graph.bytes.view()));
  requireSame("--function", checksumOf(options.compile.function));
  // If ranks differed in any of these, they would wait for each other at different places.
  requireSame(
      "-O0, --device, --checkpoint, --benchmark, --profile or SPARSE_DISABLE",
      checksumOf(concat(options.compile.optimize, options.compile.checkpoint, options.profile,
                        options.benchmarkCalls, options.device.substr(0, options.device.find(':')),
                        environment("SPARSE_DISABLE"))));
  requireSame("--precision", checksumOf(options.compile.precision));
  requireSame("--partition", static_cast<int64_t>(options.partition));
  requireSame("the number of inputs", std::ssize(options.inputs));
  for (int number = 1; const io::File &input : options.inputs) {
    std::string name = concat("input ", number++);
    requireSame(name, prefixErrors(name, [&] { return checksumOfInput(input); }));
  }
}

void joinJob(const Options &options, const GraphFile &graph) {
  // The launcher passes its standard input to one rank, which would wait for the others for ever.
  if (struct stat input{};
      options.isInBatch && (fstat(STDIN_FILENO, &input) != 0 || !S_ISREG(input.st_mode)))
    fail("the lines of --batch reach only one rank, but a graph with sparse.shard needs all; "
         "launch each run by itself, or give each rank a file as its standard input");
  Ranks &ranks = Ranks::all();
  ranks.join();
  if (int started = toldByLauncher(&Launcher::size).value_or(ranks.size()); started != ranks.size())
    fail("the launcher has started ", started, " ranks, but MPI sees ", ranks.size(),
         "; use the launcher of the MPI that sparse-mlir was built with, or srun --mpi=pmix");
  if (std::ranges::count(options.inputs, "-", &io::File::name) > 0)
    fail("the standard input, '-', reaches only one rank; name a file");
  if (options.compile.withVjp)
    fail("--check-grad needs a single process");
  requireOneJob(options, graph);
}

} // namespace

Options configureRank(Options options, const GraphFile &graph) {
  Ranks &ranks = Ranks::all();
  ranks.standAlone();
  if (!isOneOfSeveral() && environment("OMPI_COMM_WORLD_SIZE").empty())
    return options;
  if (isOneOfSeveral() && options.graph == "-" && graph.bytes.view().empty())
    fail("the standard input, '-', reaches only one rank; name a file");
  if (isOneOfSeveral() &&
      Executable::isSharded(graph.bytes.view(), graph.name, options.compile.function))
    joinJob(options, graph);

  Transport::Place place = ranks.place();
  options.compile.shard = place.size > 1;
  if (!options.compile.shard) {
    place.localSize = std::max(toldByLauncher(&Launcher::localSize).value_or(1), 1);
    place.localRank = toldByLauncher(&Launcher::localRank).value_or(0);
  }
  options.stream.threads = chooseThreads(options.stream.threads, place.localSize);
  if (options.device == "cuda") {
    int64_t count = std::ranges::count_if(
        Device::list(), [](const Device::Listing &each) { return each.name.starts_with("cuda"); });
    options.device += count > 0 ? concat(":", place.localRank % count) : "";
  }
  if (place.rank > 0) {
    options.outputs = options.expectedOutputs = {};
    options.report = options.trace = options.benchmarkLock = "";
    options.compile.remarks = false;
  }
  return options;
}

} // namespace sparse_mlir::driver
