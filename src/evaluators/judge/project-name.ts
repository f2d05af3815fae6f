/** The project that holds judges' own traces. */
export const judgeProjectName = "evaluators";
