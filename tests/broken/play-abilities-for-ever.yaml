extends: sound
events: [stirred]
kinds:
  knight: { stirred: stir }
  archer: { stirred: stir }
