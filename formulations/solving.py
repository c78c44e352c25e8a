"""Hand a PuLP model to HiGHS, and read back a status that can be trusted."""

import highspy
import pulp

STATUS = {
    highspy.HighsModelStatus.kOptimal: "optimal",
    highspy.HighsModelStatus.kInfeasible: "infeasible",
    highspy.HighsModelStatus.kTimeLimit: "time_limit",
}


def run_highs(model: pulp.LpProblem, time_limit: float | None = None, integer: bool = True) -> str:
    """Solve on one thread with no gap allowed: "optimal", "infeasible" or "time_limit"."""
    # HiGHS refuses to run if its scheduler was started with another number of threads.
    highspy.Highs.resetGlobalScheduler(True)
    model.solve(
        pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, threads=1, timeLimit=time_limit, mip=integer)
    )
    # PuLP 3.3 reports a time-out as "Optimal", so ask HiGHS itself.
    assert model.solverModel is not None
    return STATUS[model.solverModel.getModelStatus()]


def has_solution(model: pulp.LpProblem) -> bool:
    """Whether the variables hold a feasible point, which a time-out does not promise."""
    assert model.solverModel is not None
    return model.solverModel.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
