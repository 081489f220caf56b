"""A small match file, laid out as servers lay theirs out."""

from pathlib import Path

INPUTS = Path(__file__).with_name("inputs")
"""One small file or paste for each kind that real ones have shown. Names and figures are invented."""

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

SGF = r"""(;FF[4]GM[6]CA[UTF-8]MI[length:3][game:0][ws:0][bs:0]PW[Ann]PB[Bob]RU[Crawford]RE[B+1]
;B[31qtst]C[a (good) start [sic\];]
;W[62xrmk]
;B[64lrlp]
;W[66]
;B[double]
;W[drop])
(;FF[4]GM[6]MI[length:3][game:1][ws:0][bs:1]PW[Ann]PB[Bob]RU[Crawford]RE[W+2R]
;W[65xrrm]
;B[44aeaelplp]
(;W[double]
;B[take]
;W[22mkmkmkmk]
;B[21lnst])
(;W[21mkxw]))
(;FF[4]GM[6]MI[length:3][game:2][ws:2][bs:1]PW[Ann]PB[Bob]RU[Crawford:CrawfordGame]RE[B+2R]
;W[42hdfd]
;B[53qvsv]
;W[61mghg]
;B[21lnab])
"""
"""The same match, with a comment and a side line."""

ILLEGAL = """\
 3 point match

 Game 1
 Ann : 0                        Bob Winter : 0
  1) 65: 24/18 18/13             21: Illegal play (3;0;0;0;1;Ann;Bob Winter;0;0;0;1;0;0;\
-2;0;0;0;0;5;0;3;0;0;0;-5;6;0;0;0;-2;0;-4;-2;0;0;0;1;0;4;2;)
  2) 42: 8/4 6/4                 31: 8/5 6/5
  3)  Doubles => 2                Drops
      Wins 1 point
"""
"""Bob has played 8/5 6/5 with 2-1, as GNU Backgammon and XG record it."""
