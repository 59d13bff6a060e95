add_library(roofline_passes STATIC
  KernelModel.cpp
  count/Count.cpp
  count/Dram.cpp
  count/Footprint.cpp
  count/Tally.cpp
  count/WorkingSets.cpp
  formula/Crossovers.cpp
  formula/Generalize.cpp
  formula/Interpolation.cpp
  formula/Resizer.cpp
  formula/SizePolynomial.cpp
  ir/ControlFlow.cpp
  ir/IndexArrays.cpp
  ir/InstructionCosts.cpp
  ir/Markers.cpp
  ir/MathLibrary.cpp
  ir/Names.cpp
  ir/Narrowing.cpp
  ir/Normalizer.cpp
  ir/ReadOnlyCopies.cpp
  ir/Slice.cpp
  ir/Unrolling.cpp
  ir/Work.cpp
  lattice/Affine.cpp
  lattice/CountPoints.cpp
  lattice/Image.cpp
  lattice/Pattern.cpp
  lattice/Polynomial.cpp
  lattice/Polytope.cpp
  lattice/Rewrite.cpp
  lattice/Split.cpp
  launch/Assess.cpp
  launch/GridFit.cpp
  launch/LaunchPlan.cpp
  launch/Parameters.cpp
  launch/Planner.cpp
  launch/Roles.cpp
  ptx/LowerAsm.cpp
  ptx/LowerIntrinsic.cpp
  ptx/Matrix.cpp
  ptx/Opcodes.cpp
  ptx/Parser.cpp
  ptx/Registers.cpp
  trace/Arithmetic.cpp
  trace/Comparison.cpp
  trace/Inputs.cpp
  trace/Loops.cpp
  trace/Piecewise.cpp
  trace/Recording.cpp
  trace/Space.cpp
  trace/Tracer.cpp
  trace/TripCount.cpp
  trace/Values.cpp
  warp/Accesses.cpp
  warp/Caches.cpp
  warp/Guesses.cpp
  warp/Inspect.cpp
  warp/Lanes.cpp
  warp/Lines.cpp
  warp/Requests.cpp
  warp/Transactions.cpp
  warp/WarpSample.cpp)
target_link_libraries(roofline_passes PUBLIC roofline_model)

add_library(RooflinePasses MODULE OptPlugin.cpp)
target_link_libraries(RooflinePasses PRIVATE roofline_passes)
set_target_properties(RooflinePasses PROPERTIES PREFIX "")
