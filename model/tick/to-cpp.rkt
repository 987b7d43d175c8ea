#lang racket/base
;; A system of the model as the C++ that a user would write. replay/game.hpp has what it calls.
(require racket/format
         racket/list
         racket/match
         racket/string
         "signature.rkt")
(provide system->cpp)

(define (expression e required)
  (let text ([e e])
    (match e
      ['tick "static_cast<int>(tick.count % 97)"]
      [`(,(and sign (or '+ '*)) ,a ,b) (~a "(" (text a) " " sign " " (text b) ") % 97")]
      [`(,(or 'get 'maybe) ,k) (~a "number_in(" (if (memq k required) "&" "") "own_" k ")")]
      [`(look ,k ,id) (~a "number_in(all_" k ".find(named(" id ")))")]
      [`(,(and when (or 'in 'delayed)) ,ev) (~a "digest(" when "_" ev ")")]
      [_ (~a e)])))

(define (statement form required)
  (define (of e) (expression e required))
  (define (at target) (if (eq? target 'self) "self" (~a "named(" target ")")))
  (match form
    [`(set ,k ,e) (~a "own_" k ".n = " (of e) ";")]
    [`(keep ,e) (~a "state = " (of e) ";")]
    [`(emit ,ev ,e) (~a "out_" ev ".emit({" (of e) "});")]
    [`(send ,k ,target ,e) (~a "to_" k ".send(" (at target) ", " (of e) ");")]
    [`(spawn ,k ,e) (~a "commands.spawn(" k "{" (of e) "});")]
    [`(destroy ,target) (~a "commands.destroy(" (at target) ");")]
    [`(add ,target ,k ,e) (~a "commands.add(" (at target) ", " k "{" (of e) "});")]
    [`(remove ,target ,k) (~a "commands.remove<" k ">(" (at target) ");")]
    [`(when ,e ,then) (~a "if (holds(" (of e) ")) " (statement then required))]))

(define (parameters code)
  (define (each-of head pattern)
    (map (λ (type) (string-replace pattern "#" (~a type))) (uses code head)))
  `(,@(if (memq 'tick (flatten code)) '("Tick tick") '())
    ,@(each-of 'look "Lookup<#> all_#")
    ,@(each-of 'in "In<#> in_#")
    ,@(each-of 'delayed "Delayed<#> delayed_#")
    ,@(each-of 'emit "Out<#> out_#")
    ,@(each-of 'send "Effects<#> to_#")
    ,@(if (commands? code) '("Commands& commands") '())))

(define (row-parameters system)
  (define (component k)
    (cond
      [(memq k (written system)) (~a k "& own_" k)]
      [(memq k (required system)) (~a "const " k "& own_" k)]
      [else (~a "const " k "* own_" k)]))
  `("[[maybe_unused]] Entity self"
    ,@(map component (uses (part-of system 'each) 'get 'maybe 'set))
    ,@(map (match-lambda [`(with ,k) (~a "With<" k ">")] [`(without ,k) (~a "Without<" k ">")])
           (car (part-of system 'each)))))

(define (system->cpp system)
  (match-define `(system ,name ,order (every ,period) (enabled ,on) (init . ,init)
                         (start ,goes . ,start) (each ,_ ,result . ,pass) (finish . ,finish))
    system)
  (define (of e) (expression e (required system)))
  (define (function head first-parameters code statements tail #:const [const ""])
    (list (~a "  " head "(" (string-join (append first-parameters (parameters code)) ", ") ")"
              const " {")
          (map (λ (form) (~a "    " (statement form (required system)))) statements)
          (~a tail "  }")))
  (define (returning text) (~a "    return " text ";\n"))
  (flatten
   (list (~a "struct " name " {")
         (for/list ([one order])
           (~a "  using " (string-titlecase (~a (car one))) " = Systems<" (cadr one) ">;"))
         (if (= period 1) '() (~a "  static constexpr int every = " period ";"))
         "  int state = 0;"
         (if (eqv? on 1)
             '()
             (function "bool enabled" '() (list on) '() (returning (~a "holds(" (of on) ")"))
                       #:const " const"))
         (if (null? init) '() (function "void init" '() init init ""))
         (if (and (eqv? goes 1) (null? start))
             '()
             (function "bool start" '() (cons goes start) start
                       (returning (~a "holds(" (of goes) ")"))))
         (function "int each" (row-parameters system) (cons result pass) pass
                   (returning (of result)) #:const " const")
         "  int reduce(int a, int b) const { return fold(a, b); }"
         (function "void finish" '("int total") finish finish "")
         "};")))
