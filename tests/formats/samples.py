"""A small match file, laid out as servers lay theirs out."""

MATCH = """\
; [Site "A club"]
; [Variation "Backgammon"]

3 point match

 Game 1
 Ann : 0                         Bob : 0
  1)                             31: 8/5 6/5
  2) 62: 24/18 13/11             64: 13/7* 13/9
  3) 66:                          Doubles => 2
  4)  Drops                       Wins 1 point

 Game 2
 Ann : 0                         Bob : 1
  1) 65: 24/13                   44: 24/20(2) 13/9(2)
  2)  Doubles => 2                Takes
  3) 22: 13/11 13/11 13/11 13/11 21: 13/11 6/5
      Wins 2 points

 Game 3
 Ann : 2                         Bob : 1
  1) 42: 8/4 6/4                 53: 8/3 6/3
  2) 61: 13/7 8/7                21: 13/11 24/23
                                  Wins 2 points and the match
"""
RESULTS = [(1, 1), (0, 2), (1, 2)]
