format: 1
extends: ../dragon-crossing
title: Sudden Crossing
about: Dragon Crossing, won by reaching the enemy's home rank.
