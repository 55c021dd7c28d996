extends: sound
kinds:
  archer: null
