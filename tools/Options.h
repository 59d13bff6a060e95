#ifndef ROOFLINE_TOOLS_OPTIONS_H
#define ROOFLINE_TOOLS_OPTIONS_H

// Each of these declares a subcommand, with the options that fill its struct.

#include "tools/analyze/Analyze.h"
#include "tools/calc/Calc.h"
#include "tools/check/Check.h"
#include "tools/measure/Measure.h"
#include "tools/plot/Plot.h"
#include "tools/predict/Predict.h"
#include "tools/profile/Profile.h"
#include "tools/report/ReportCommand.h"
#include "tools/run/Run.h"
#include "tools/tune/Tune.h"

#include <CLI/CLI.hpp>

namespace roofline {

CLI::App &addAnalyze(CLI::App &App, AnalyzeOptions &Into);
CLI::App &addTune(CLI::App &App, TuneOptions &Into);
CLI::App &addCheck(CLI::App &App, CheckOptions &Into);
CLI::App &addAccept(CLI::App &App, AnalyzeOptions &Into);
void addCalc(CLI::App &App, CalcOptions &Into);
CLI::App &addRun(CLI::App &App, RunOptions &Into);
CLI::App &addPredict(CLI::App &App, PredictOptions &Into);
CLI::App &addReport(CLI::App &App, ReportOptions &Into);
CLI::App &addPlot(CLI::App &App, PlotOptions &Into);
CLI::App &addProfile(CLI::App &App, ProfileOptions &Into);
CLI::App &addMeasure(CLI::App &App, MeasureOptions &Into);

} // namespace roofline

#endif
