extends: sound
