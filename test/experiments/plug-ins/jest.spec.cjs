require("./suite.cjs")(require("langsmith/jest"), "jest");
