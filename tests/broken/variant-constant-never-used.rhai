const HAND_SISE = 5;
