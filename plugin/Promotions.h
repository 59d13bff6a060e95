#ifndef ROOFLINE_PLUGIN_PROMOTIONS_H
#define ROOFLINE_PLUGIN_PROMOTIONS_H

#include "model/Breakdown.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace roofline {

/// The expressions of \p Function that are double only because of a literal, a
/// constant or a math function, outer ones first. One that takes in or gives a
/// double which the author declared is meant to be double.
std::vector<Promotion> findPromotions(const clang::FunctionDecl &Function);

} // namespace roofline

#endif
