#lang racket/base
;; Rules that can be broken on purpose, to show that the check which guards each can fail.
(require redex/reduction-semantics)
(provide broken? with-fault)

(define fault (make-parameter #f))

(define (broken? rule)
  (eq? rule (fault)))

;; Redex would otherwise remember what a metafunction gave while its rule was whole.
(define (with-fault rule thunk)
  (parameterize ([fault rule]
                 [caching-enabled? (not rule)])
    (thunk)))
