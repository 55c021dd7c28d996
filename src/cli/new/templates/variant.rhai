// A function or constant here replaces the base's of that name. Call a replaced function as `base_NAME`:
//
// fn {{example}} {
//     base_{{example}};
// }
//
// The base has:
{{names}}
