//! One game with its seats and viewers. It knows no front end.
