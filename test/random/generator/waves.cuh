template <class T, int Count>
using Lanes = T __attribute__((ext_vector_type(Count)));
template <int Count> using Floats = Lanes<float, Count>;
