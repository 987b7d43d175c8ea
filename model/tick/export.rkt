#lang racket/base
;; Usage: racket export.rkt FILE.cpp
;; Writes random programs as tests, each with the states that the model goes through.
;; WEFT_SEED changes the seed, and WEFT_EFFORT multiplies their number.
(require racket/format
         racket/list
         racket/match
         racket/string
         redex/reduction-semantics
         "history.rkt"
         "signature.rkt"
         "store.rkt"
         "to-cpp.rkt"
         "trials.rkt")

(define (words items)
  (string-join (map ~a (flatten items))))

;; As `Game::portray` gives it.
(define (portray world)
  (match-define (list tick store memories _ events) world)
  (words (list "tick" tick (map (λ (row) (cons "|" row)) (rows-of store))
               "| states" (map second memories) "| events" events)))

(define (script a-trial)
  (match-define (trial _ setup deeds) a-trial)
  (define-values (early late) (split-at deeds (quotient (length deeds) 2)))
  `(,@setup run ,@early snapshot run run ,@late run restore run ,@late run run))

(define (test->cpp a-trial number)
  (define program (trial-program a-trial))
  (define deeds (script a-trial))
  (flatten
   (list (~a "namespace program_" number " {")
         (map (λ (name) (~a "struct " name ";")) (remq* (map name-of (cdr program)) '(S0 S1 S2 S3)))
         (map (λ (system) (~a "struct " (name-of system) ";")) (cdr program))
         (map system->cpp (cdr program))
         "constexpr Step steps[] = {"
         (for/list ([deed deeds] [world (play program deeds)])
           (~a "    {" (~s (words deed)) ", " (~s (portray world)) "},"))
         "};"
         (~a "void check() { replay<" (string-join (map (λ (S) (~a (name-of S))) (cdr program)) ", ")
             ">(Operation::" (car program) ", {"
             (string-join (map (λ (S) (~s (~a (name-of S)))) (cdr program)) ", ") "}, steps); }")
         "}"
         (~a "TEST(Replay, Program" number ") { program_" number "::check(); }"))))

(module+ main
  (match-define (vector file) (current-command-line-arguments))
  (seed-generator)
  (define trials
    (for/list ([_ (* 32 (setting "WEFT_EFFORT"))])
      (well-formed (generate-term Trials a-trial 12))))
  (define programs (map trial-program trials))
  (for ([ev '(Plain Combined)])
    (unless (ormap (λ (one) (and (memq ev (uses one 'emit)) (memq ev (uses one 'in)))) programs)
      (error 'export "no program passes a ~a event between systems" ev)))
  (define lines (map test->cpp trials (range (length trials))))
  (with-output-to-file file #:exists 'truncate
    (λ ()
      (for-each displayln
                (flatten (list "#include \"game.hpp\"" "namespace weft::test {" lines "}"))))))
